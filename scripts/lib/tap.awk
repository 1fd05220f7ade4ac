# SPDX-License-Identifier: GPL-2.0
# Summarise one suite's TAP output, and write "PASSED FAILED SKIPPED" to the file `counts`.
# Also takes the variables name, status (the suite's exit status) and seconds.

/^1\.\.[0-9]+/ { planned += substr($1, 4); next }
/^(not )?ok .*# (skip|SKIP)/ { skipped++; details = details "    " $0 "\n"; next }
/^ok / { passed++; next }
/^not ok / { failed++ }
{ problems = problems "    " $0 "\n" }

END {
	reported = passed + failed + skipped
	if (reported == 0 || reported < planned || (status != 0 && failed == 0)) {
		problems = problems sprintf("    exit status %d after %d of %d tests\n", \
					    status, reported, planned)
		failed += reported < planned ? planned - reported : 1
	}
	printf "%-4s %-56s %3d of %3d %5d s\n%s%s", failed ? "FAIL" : passed ? "ok" : "skip", \
	       name, passed, passed + failed + skipped, seconds, details, failed ? problems : ""
	print passed + 0, failed + 0, skipped + 0 >counts
}
