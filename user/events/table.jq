# SPDX-License-Identifier: GPL-2.0
# From the JSON files of one CPU, the lines that table.c reads.

def is_core: (.Unit // "cpu") | . == "cpu" or . == "cpu_core" or . == "cpu_atom";

# An event that has two codes is an off-core response, with a register for each.
def needs_register:
	((.MSRIndex // "0") | . != "0" and . != "0x00") or ((.EventCode // "") | contains(","));

[inputs | arrays | .[] | select(.EventName and is_core)]
| sort_by(.EventName)[]
| [.EventName, .Unit // "cpu"]
	+ ([.EventCode, .UMask, .CounterMask, .Invert, .EdgeDetect, .AnyThread] | map(. // "0"))
	+ [if needs_register then 1 else 0 end, .BriefDescription // ""]
| @tsv
