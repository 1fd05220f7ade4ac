// SPDX-License-Identifier: GPL-2.0
// Appended to the page of tests/data/version-1.data: uses it as a person would, and adds a verdict.
{
	const failures = [];
	const check = (claim, holds) => holds || failures.push(claim);
	const all = selector => [...document.querySelectorAll(selector)];
	const frame = name => all(".frame").find(element => element.textContent === name);
	const isFullWidth = name => frame(name).offsetWidth === frame("all").offsetWidth;
	const search = document.getElementById("search");

	check("a task's frame has its colour", frame("udp_sendmsg").classList.contains("task"));
	check("a softirq's frame has its colour", frame("net_rx_action").classList.contains("softirq"));
	check("a name stays text in the graph", frame("<\/script>a;b\\x1b[1"));
	check("a name stays text in a table", all("td").some(cell => cell.textContent.includes("a;b")));
	check("the tables are there", all("h2").length === 2);

	check("the graph starts zoomed out", !isFullWidth("net_rx_action"));
	frame("net_rx_action").click();
	check("a click zooms in", isFullWidth("net_rx_action"));
	document.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
	check("Escape zooms out", !isFullWidth("net_rx_action"));

	document.querySelector("button.softirq").click();
	check("the switch leaves one context", all(".frame.softirq").length && !all(".frame.task").length);

	search.value = "Handle_Softirq";
	search.dispatchEvent(new Event("input"));
	check("a search marks frames", frame("handle_softirqs").classList.contains("match"));
	check("a search sums them", document.getElementById("matched").textContent === "100.00% match");

	const verdict = document.body.appendChild(document.createElement("pre"));
	verdict.id = "verdict";
	verdict.textContent = failures.join("; ") || "passed";
}
