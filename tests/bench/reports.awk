# SPDX-License-Identifier: GPL-2.0
# Lay out and judge one line of `reports`: ROW SAMPLES VIEW, the targets for time and memory, then
# milliseconds and kilobytes of pmureport and of perf. "-" is a figure or a target that there isn't.

function show(value, unit, format) {
	return value == "-" ? "-" : sprintf(format, value / unit)
}

function gain(ours, perfs, target) {
	if (ours == "-" || perfs == "-")
		return "-"
	judged = 1
	if (target != "-" && perfs < target * ours)
		missed = 1
	return sprintf("1/%.1f", perfs / ours)
}

{
	time_gain = gain($6, $8, $4)
	memory_gain = gain($7, $9, $5)
	printf layout, $1, $2, $3, show($6, 1000, "%.3f"), show($8, 1000, "%.3f"), time_gain, "1/" $4,
	       show($7, 1024, "%.1f"), show($9, 1024, "%.1f"), memory_gain, $5 == "-" ? "-" : "1/" $5,
	       missed ? "MISSED" : judged ? "met" : ""
	exit missed
}
