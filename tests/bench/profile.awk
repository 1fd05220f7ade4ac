# SPDX-License-Identifier: GPL-2.0
# Sum a trace by symbol. The input is kallsyms merged, by address, with lines "ADDRESS ~ COUNT".
# The file `details` gets every address's count.

BEGIN { symbol = "(user space)" }
$2 ~ /^[tT]$/ { symbol = $3 ($4 ? " " $4 : "") }
$3 == "asm_exc_nmi" { nmi_entry = $1 "" }
$2 == "~" {
	if ($1 "" == nmi_entry)
		interrupts = $3
	sum[symbol] += $3
	total += $3
	print $1, $3, symbol >details
}

END {
	if (!interrupts) {
		print "The trace holds no NMI." >"/dev/stderr"
		exit 1
	}
	printf "%9.1f  instructions for each of %d NMIs\n", total / interrupts, interrupts
	for (symbol in sum)
		if (sum[symbol] / interrupts >= 0.5)
			printf "%9.1f  %s\n", sum[symbol] / interrupts, symbol
}
