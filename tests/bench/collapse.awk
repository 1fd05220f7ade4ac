# SPDX-License-Identifier: GPL-2.0
# Fold the stacks of `perf script`, doing as little as a collapse step can.

/^\t/ {
	sub(/\+0x[0-9a-f]+$/, "", $2)
	stack = ";" $2 stack
	next
}

NF {
	comm = $1
	period = $(NF - 1)
	next
}

{
	weights[comm stack] += period
	stack = ""
}

END {
	for (stack in weights)
		printf "%s %.0f\n", stack, weights[stack]
}
