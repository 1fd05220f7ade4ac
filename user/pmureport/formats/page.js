// SPDX-License-Identifier: GPL-2.0
// Names come from the profiled programs: they reach the page through textContent alone.
"use strict";

const CONTEXTS = ["task", "softirq", "hardirq", "unknown"];
const ROW_HEIGHT = 17;
const NARROWEST_FRAME = 0.5; // pixels
const NARROWEST_LABEL = 24;
const HINT = "Click a frame to zoom in; Escape zooms out.";

const byId = id => document.getElementById(id);
const report = JSON.parse(byId("report").textContent);
const events = report.events.filter(event => event.samples);
const view = { event: null, root: null, zoom: null, context: "all", search: "" };
const nodeOfFrame = new WeakMap();

function element(parent, tag, text = "", className = "") {
	const child = parent.appendChild(document.createElement(tag));
	child.textContent = text;
	child.className = className;
	return child;
}

const sum = numbers => numbers.reduce((a, b) => a + b, 0);
const percent = value => `${value.toFixed(2)}%`;
const shareOf = weight => percent(100 * weight / weightOf(view.root));

function weightOf(node) {
	return view.context === "all" ? sum(node.weights) : node.weights[CONTEXTS.indexOf(view.context)];
}

function buildTree(event) {
	const weights = CONTEXTS.map(name => event.contexts?.[name]?.event_count ?? 0);
	if (!event.contexts)
		weights[CONTEXTS.indexOf("unknown")] = event.event_count;

	const path = [{ name: "all", weights, depth: 0, children: [] }];
	for (const [level, name, ...weights] of event.flame) {
		const node = { name, weights, depth: level + 1, parent: path[level], children: [] };
		node.parent.children.push(node);
		path[node.depth] = node;
	}
	return path[0];
}

// The first context that passes through a frame is the one that runs it; the others interrupt it.
function colourOf(node) {
	if (!view.event.contexts)
		return "task";
	return view.context === "all" ? CONTEXTS[node.weights.findIndex(weight => weight)] : view.context;
}

function lightnessOf(name) {
	let hash = 0;
	for (let i = 0; i < name.length; i++)
		hash = (hash * 31 + name.charCodeAt(i)) % 1009;
	return `${66 + hash % 14}%`;
}

const matches = node => view.search && node.parent && node.name.toLowerCase().includes(view.search);

function drawFrame(parent, node, left, width, className = "") {
	const frame = element(parent, "div", width >= NARROWEST_LABEL ? node.name : "",
		`frame ${node.parent ? colourOf(node) : "all"} ${className}`);
	frame.classList.toggle("match", Boolean(matches(node)));
	frame.style.cssText = `left: ${left}px; width: ${width}px; bottom: ${node.depth * ROW_HEIGHT}px;
		--lightness: ${lightnessOf(node.name)}`;
	nodeOfFrame.set(frame, node);
}

function drawFlame() {
	const fullWidth = byId("flame").clientWidth;
	const scale = fullWidth / weightOf(view.zoom);
	const frames = document.createDocumentFragment();
	const pending = [[view.zoom, 0]];
	let depth = 0;

	for (let node = view.zoom.parent; node; node = node.parent)
		drawFrame(frames, node, 0, fullWidth, "ancestor");
	while (pending.length) {
		let [node, left] = pending.pop();
		if (!(weightOf(node) * scale >= NARROWEST_FRAME))
			continue;
		drawFrame(frames, node, left, weightOf(node) * scale);
		depth = Math.max(depth, node.depth);
		for (const child of node.children) {
			pending.push([child, left]);
			left += weightOf(child) * scale;
		}
	}
	byId("flame").replaceChildren(frames);
	byId("flame").style.height = `${(depth + 1) * ROW_HEIGHT}px`;
}

// A match inside another match counts once.
function matchedWeight() {
	const pending = [view.root];
	let weight = 0;

	while (pending.length) {
		const node = pending.pop();
		if (matches(node))
			weight += weightOf(node);
		else
			node.children.forEach(child => pending.push(child));
	}
	return weight;
}

function draw() {
	drawFlame();
	byId("matched").textContent = view.search ? `${shareOf(matchedWeight())} match` : "";
	byId("reset").disabled = view.zoom === view.root;
	for (const button of byId("contexts").children)
		button.setAttribute("aria-pressed", button.value === view.context);
}

function describe(node) {
	const parts = CONTEXTS.map((name, i) => [name, node.weights[i]])
		.filter(([, weight]) => weight && view.context === "all" && view.event.contexts)
		.map(([name, weight]) => `${name} ${shareOf(weight)}`);
	return `${shareOf(weightOf(node))} ${parts.length ? `(${parts.join(", ")}) ` : ""}${node.name}`;
}

function zoomTo(node) {
	view.zoom = node;
	draw();
}

function chooseContext(context) {
	view.context = context;
	zoomTo(weightOf(view.zoom) ? view.zoom : view.root);
}

function showContexts(contexts) {
	const addButton = (name, text) => {
		const button = element(byId("contexts"), "button", text, name);
		button.value = name;
		button.onclick = () => chooseContext(name);
		return button;
	};

	byId("contexts").replaceChildren();
	if (!contexts) {
		element(byId("contexts"), "p", "This file has no contexts; pmurec records them.");
		return;
	}
	addButton("all", "all contexts");
	for (const name of CONTEXTS.filter(name => contexts[name] || name !== "unknown")) {
		const share = contexts[name] ? percent(contexts[name].share) : "not measured";
		addButton(name, `${name} ${share}`).disabled = !contexts[name]?.event_count;
	}
}

function cellText(kind, value) {
	if (value === null)
		return "-";
	return kind === "percent" ? percent(value) : value.toLocaleString("en");
}

function showTable({ title, columns, rows, omitted }) {
	const section = element(byId("tables"), "section");
	element(section, "h2", title);
	const table = element(section, "table");
	const headings = element(table, "tr");

	for (const { heading, kind } of columns)
		element(headings, "th", heading, kind);
	for (const row of rows) {
		const line = element(table, "tr");
		for (const { name, kind } of columns)
			element(line, "td", cellText(kind, row[name]), row[name] === 0 ? "zero" : kind);
	}
	if (omitted)
		element(section, "p", `... and ${omitted} more; --top 0 includes all.`);
}

function showEvent(event) {
	view.event = event;
	view.root = view.zoom = buildTree(event);
	view.context = "all";
	byId("facts").textContent = [
		`${event.name}: ${event.samples.toLocaleString("en")} samples`,
		`${(report.duration_ns / 1e9).toFixed(3)} s`,
		`${event.lost} lost`,
		`throttled ${report.throttles} times`,
		report.release && `Linux ${report.release} on ${report.hostname}`,
	].filter(Boolean).join(" · ");
	showContexts(event.contexts);
	byId("tables").replaceChildren();
	Object.values(event.tables).forEach(showTable);
	draw();
}

function listen() {
	byId("event").onchange = () => showEvent(events[byId("event").selectedIndex]);
	byId("reset").onclick = () => zoomTo(view.root);
	byId("search").oninput = () => {
		view.search = byId("search").value.toLowerCase();
		draw();
	};
	byId("flame").onclick = ({ target }) => zoomTo(nodeOfFrame.get(target) ?? view.zoom);
	byId("flame").onmouseover = ({ target }) => {
		byId("detail").textContent = nodeOfFrame.has(target) ? describe(nodeOfFrame.get(target)) : HINT;
	};
	document.onkeydown = press => {
		if (press.key === "Escape") {
			zoomTo(view.root);
		} else if (press.key === "/" && press.target !== byId("search")) {
			press.preventDefault();
			byId("search").focus();
		}
	};
	window.onresize = drawFlame;
}

document.title = byId("command").textContent = report.command ?? "pmureport";
events.forEach(event => element(byId("event"), "option", event.name));
byId("event").hidden = events.length < 2;
byId("detail").textContent = events.length ? HINT : "There are no samples.";
if (events.length) {
	showEvent(events[0]);
	listen();
}
