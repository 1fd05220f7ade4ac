# SPDX-License-Identifier: GPL-2.0
# Lay out the lines of `measure` as tables, and judge them. The variable `tools` is how many
# lines each row has. Exits with 1 if a target is missed or a measurement failed.

function heading(kind, text) {
	if (kind != last_kind)
		printf "\n%s\n", text
	last_kind = kind
}

# Both tools' figure number `field`, divided by `unit`, or by their own first figure if that is 0.
function take(field, unit) {
	ours = figure("pmurec", field, unit)
	perfs = figure("perf", field, unit)
}

function figure(tool, field, unit) {
	if (!((tool, field) in figures))
		return ""
	return figures[tool, field] / (unit ? unit : figures[tool, 1])
}

function show(value, format) {
	return value == "" ? "-" : sprintf(format, value)
}

function pair(format) {
	return sprintf("%9s %9s", show(ours, format), show(perfs, format))
}

function ratio(numerator, denominator) {
	return numerator == "" || denominator == "" || denominator <= 0 ? "" : numerator / denominator
}

function verdict(met) {
	if (broken || (tools == 2 && !met))
		status = 1
	return broken ? "FAILED" : tools < 2 ? "" : met ? "met" : "MISSED"
}

function accesses(tool) {
	return figure(tool, 3) == "" ? "-" : sprintf("%.1f + %.1f", figure(tool, 3), figure(tool, 4))
}

function cost_heading(title) {
	heading(title, sprintf("%-15s %19s %7s %7s %29s\n%-15s %9s %9s %15s %14s %14s",
		title, "instructions", "ratio", "target", "PMU register reads + writes",
		"", "pmurec", "perf", "", "pmurec", "perf"))
}

function print_cost(title,    gain, no_more) {
	cost_heading(title)
	take(2)
	gain = ratio(perfs, ours)
	# To the tenth that is shown.
	no_more = figure("pmurec", 3) + figure("pmurec", 4) < figure("perf", 3) + figure("perf", 4) + 0.05
	printf "%-15s %s %7s %7s %14s %14s  %s\n", row, pair("%.0f"), show(gain, "1/%.2f"), "1/" target,
	       accesses("pmurec"), accesses("perf"), verdict(gain >= target && no_more)
}

# perf stat does nothing at an interrupt, so there is no target.
function print_counting() {
	cost_heading("Per interrupt")
	take(2)
	printf "%-15s %s %15s %14s %14s  %s\n", row, pair("%.0f"), "pmustat", accesses("pmurec"),
	       accesses("perf"), broken ? verdict(0) : ""
}

function print_idle(    added) {
	single_heading()
	added = broken ? "" : ratio(figure("pmurec", 1, 1), figure("pmurec", 2, 1))
	added = added == "" ? "" : 100 * (added - 1)
	printf "%-15s %9s %9s %7s %7s %-29s  %s\n", row, show(added, "%+.2f"), "-", "", "< 0.1",
	       " % more instructions", verdict(added < 0.1)
}

function single_heading() {
	heading("single", sprintf("%-15s %9s %9s %7s %7s", "", "pmurec", "perf", "ratio", "target"))
}

function print_startup(    gain) {
	single_heading()
	take(1, 1e6)
	gain = ratio(perfs, ours)
	printf "%-15s %s %7s %7s %-29s  %s\n", row, pair("%.1f"), show(gain, "1/%.1f"), "1/" target,
	       " million instructions", verdict(gain >= target)
}

function print_memory(    note) {
	single_heading()
	take(1, 1000 * 1000 / 1024)
	note = sprintf(" MB; %s, %s at 1/50 length", show(ours, "%.1f"), show(perfs, "%.1f"))
	take(2, 1000 * 1000 / 1024)
	printf "%-15s %s %7s %7s %-29s  %s\n", row, pair("%.1f"), "", "< 20", note, verdict(ours < 20)
}

function print_rate(    gain, rates) {
	heading("rate", sprintf("%-15s %19s %7s %7s %29s\n%-15s %9s %9s %15s %14s %14s",
		"Highest rate", "samples a second", "ratio", "target", "share of the CPU",
		"", "pmurec", "perf", "", "pmurec", "perf"))
	take(1, 1)
	gain = ratio(ours, perfs)
	rates = pair("%.0f")
	take(2, 10)
	printf "%-15s %s %7s %7s %14s %14s  %s\n", row, rates, show(gain, "%.2fx"), target "x",
	       show(ours, "%.1f%%"), show(perfs, "%.1f%%"), verdict(gain >= target)
}

{
	row = $1
	target = $3
	if ($5 == "failed")
		broken = 1
	else
		for (i = 5; i <= NF; i++)
			figures[$4, i - 4] = $i
}

NR % tools == 0 {
	if ($2 ~ /^startup/)
		print_startup()
	else if ($2 == "memory")
		print_memory()
	else if ($2 == "highest_rate")
		print_rate()
	else if ($2 == "counting_cost")
		print_counting()
	else if ($2 == "idle_cost")
		print_idle()
	else
		print_cost($2 == "unit_cost" ? "Switch or exec" : "Per sample")
	fflush()
	split("", figures)
	broken = 0
}

END { exit status }
