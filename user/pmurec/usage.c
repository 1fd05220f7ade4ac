// SPDX-License-Identifier: GPL-2.0
#include "pmurec/usage.h"

#include <stdio.h>

static const char usage[] =
	"Usage: pmurec [OPTION]... [--] [COMMAND [ARGUMENT]...]\n"
	"Samples a command, running tasks or, by default, the whole system, into perf.data.\n"
	"\n"
	"  -e, --event=LIST         cycles (default), instructions, branches, branch-misses,\n"
	"                           cpu-clock, tx-abort, r20c4, cpu/event=0xc4,umask=0x20/, ...\n"
	"      --pfm-events=LIST    events in libpfm4's syntax\n"
	"      modifiers            :u user  :k kernel  :p :pp :ppp :P precise\n"
	"                           :t task  :s softirq  :i hardirq\n"
	"  -c, --count=N            sample every N events\n"
	"  -F, --freq=N|max         sample N times a second (default 4000)\n"
	"      --strict-freq        fail, rather than lower a frequency that is too high\n"
	"      --all-user, --all-kernel   as :u or :k on every event\n"
	"  -D, --delay=MS|RANGES    start later, or sample only during 10-20,30-40\n"
	"\n"
	"  -a, --all-cpus           the whole system\n"
	"  -C, --cpu=LIST           only these CPUs, as in 0,2-3\n"
	"  -p, --pid=LIST           running processes\n"
	"  -t, --tid=LIST           running threads\n"
	"  -u, --uid=USER           a user's running processes\n"
	"  -G, --cgroup=LIST        a cgroup for all events, or one for each\n"
	"  -i, --no-inherit         leave out new children and threads (also --per-thread)\n"
	"\n"
	"  -g                       call chains, from frame pointers\n"
	"      --call-graph=METHOD  fp[,DEPTH], dwarf[,STACK_BYTES] or lbr\n"
	"  -b, --branch-any         branch records, as -j any\n"
	"  -j, --branch-filter=LIST any any_call any_ret call ind_call ind_jmp cond abort_tx\n"
	"                           in_tx no_tx stack u k hv no_flags no_cycles save_type\n"
	"  -I, --intr-regs[=LIST]   registers, as in -Iax,di; -I? lists them\n"
	"      --user-regs[=LIST]   user mode's registers, also in a kernel sample\n"
	"  -d, --data               data addresses, of a precise event\n"
	"  -W, --weight             the cycles that an aborted transaction took\n"
	"      --transaction        why it aborted; both go with -e cpu/tx-abort/pp\n"
	"\n"
	"  -o, --output=FILE        default perf.data; - for standard output\n"
	"  -z, --compression-level[=N]    compress with zstd, at level 1 to 22\n"
	"      --max-size=SIZE      stop once that much is written, as in 100M\n"
	"  -k, --clockid=CLOCK      the records' clock (default monotonic)\n"
	"  -m, --mmap-pages=SIZE    each CPU's ring, in pages or as in 4M\n"
	"      --socket-buffer=SIZE the netlink socket's buffer (default 8M)\n"
	"  -B, --no-buildid         store no build ids\n"
	"  -N, --no-buildid-cache   copy no container's files to ~/.debug\n"
	"  -q, --quiet              print only errors\n"
	"  -v, --verbose            print the counts of each event and CPU\n"
	"      --dry-run            check the command line, and exit\n"
	"      --list [WORD]...     this CPU's events, or those that hold the words\n"
	"      --check              prove what this machine can do, with remedies\n"
	"  -h, --help\n"
	"      --version\n";

void usage_print(void)
{
	fputs(usage, stdout);
}
