// SPDX-License-Identifier: GPL-2.0
#include "pmurec/options.h"

#include <getopt.h>
#include <string.h>
#include <sys/user.h>

#include "syntax/branch.h"
#include "syntax/registers.h"

#define DEFAULT_SOCKET_BUFFER (8 << 20)
#define MAX_SOCKET_BUFFER     (512 << 20)

static const char usage[] =
	"Usage: pmurec [OPTION]... [--] [COMMAND [ARGUMENT]...]\n"
	"Samples a command, running tasks or, by default, the whole system, into perf.data.\n"
	"\n"
	"  -e, --event=LIST         cycles (default), instructions, branches, branch-misses,\n"
	"                           cpu-clock, tx-abort, r20c4, cpu/event=0xc4,umask=0x20/, ...\n"
	"      modifiers            :u user  :k kernel  :p :pp :ppp :P precise\n"
	"                           :t task  :s softirq  :i hardirq\n"
	"  -c, --count=N            sample every N events\n"
	"  -F, --freq=N|max         sample N times a second (default 4000)\n"
	"      --strict-freq        fail, rather than lower a frequency that is too high\n"
	"      --all-user, --all-kernel   as :u or :k on every event\n"
	"\n"
	"  -a, --all-cpus           the whole system\n"
	"  -C, --cpu=LIST           only these CPUs, as in 0,2-3\n"
	"  -p, --pid=LIST           running processes\n"
	"  -t, --tid=LIST           running threads\n"
	"  -i, --no-inherit         leave out new children and threads (also --per-thread)\n"
	"\n"
	"  -g, --call-graph=fp[,DEPTH]    call chains\n"
	"  -b, --branch-any         branch records, as -j any\n"
	"  -j, --branch-filter=LIST any any_call any_ret call ind_call ind_jmp cond abort_tx\n"
	"                           in_tx no_tx u k hv no_flags no_cycles save_type\n"
	"  -I, --intr-regs[=LIST]   registers, as in -Iax,di; -I? lists them\n"
	"  -d, --data               data addresses, of a precise event\n"
	"  -W, --weight             the cycles that an aborted transaction took\n"
	"      --transaction        why it aborted; both go with -e cpu/tx-abort/pp\n"
	"\n"
	"  -o, --output=FILE        default perf.data; - for standard output\n"
	"  -m, --mmap-pages=SIZE    each CPU's ring, in pages or as in 4M\n"
	"      --socket-buffer=SIZE the netlink socket's buffer (default 8M)\n"
	"  -B, --no-buildid         store no build ids\n"
	"  -q, --quiet              print only errors\n"
	"  -v, --verbose            print the counts of each event and CPU\n"
	"      --dry-run            check the command line, and exit\n"
	"  -h, --help\n";

enum {
	OPT_ALL_KERNEL = 256,
	OPT_ALL_USER,
	OPT_ALWAYS_TRUE,
	OPT_CALL_GRAPH,
	OPT_DRY_RUN,
	OPT_SOCKET_BUFFER,
	OPT_STRICT_FREQ,
	OPT_TRANSACTION,
};

static const char short_options[] = "+:aBbC:c:de:F:ghI::ij:m:No:Pp:qTt:vW";

static const struct option long_options[] = {
	{ "all-cpus", no_argument, NULL, 'a' },
	{ "all-kernel", no_argument, NULL, OPT_ALL_KERNEL },
	{ "all-user", no_argument, NULL, OPT_ALL_USER },
	{ "branch-any", no_argument, NULL, 'b' },
	{ "branch-filter", required_argument, NULL, 'j' },
	{ "call-graph", required_argument, NULL, OPT_CALL_GRAPH },
	{ "count", required_argument, NULL, 'c' },
	{ "cpu", required_argument, NULL, 'C' },
	{ "data", no_argument, NULL, 'd' },
	{ "dry-run", no_argument, NULL, OPT_DRY_RUN },
	{ "event", required_argument, NULL, 'e' },
	{ "freq", required_argument, NULL, 'F' },
	{ "help", no_argument, NULL, 'h' },
	{ "intr-regs", optional_argument, NULL, 'I' },
	{ "mmap-pages", required_argument, NULL, 'm' },
	{ "no-bpf-event", no_argument, NULL, OPT_ALWAYS_TRUE },
	{ "no-buildid", no_argument, NULL, 'B' },
	{ "no-buildid-cache", no_argument, NULL, 'N' },
	{ "no-inherit", no_argument, NULL, 'i' },
	{ "output", required_argument, NULL, 'o' },
	{ "per-thread", no_argument, NULL, 'i' },
	{ "period", no_argument, NULL, 'P' },
	{ "pid", required_argument, NULL, 'p' },
	{ "quiet", no_argument, NULL, 'q' },
	{ "sample-cpu", no_argument, NULL, OPT_ALWAYS_TRUE },
	{ "sample-identifier", no_argument, NULL, OPT_ALWAYS_TRUE },
	{ "socket-buffer", required_argument, NULL, OPT_SOCKET_BUFFER },
	{ "strict-freq", no_argument, NULL, OPT_STRICT_FREQ },
	{ "tid", required_argument, NULL, 't' },
	{ "timestamp", no_argument, NULL, 'T' },
	{ "transaction", no_argument, NULL, OPT_TRANSACTION },
	{ "verbose", no_argument, NULL, 'v' },
	{ "weight", no_argument, NULL, 'W' },
	{}
};

/* perf record's other options; the value is the short form. */
static const struct keyword perf_short_options[] = { { "cgroup", 'G', NULL },
						     { "clockid", 'k', NULL },
						     { "compression-level", 'z', NULL },
						     { "delay", 'D', NULL },
						     { "no-samples", 'n', NULL },
						     { "raw-samples", 'R', NULL },
						     { "realtime", 'r', NULL },
						     { "snapshot", 'S', NULL },
						     { "stat", 's', NULL },
						     { "uid", 'u', NULL },
						     {} };

static const char perf_long_options[] =
	"affinity aio all-cgroups aux-sample buildid-all buildid-mmap clang-opt clang-path "
	"code-page-size control data-page-size debuginfod exclude-perf filter group kcore "
	"kernel-callchains max-size mmap-flush namespaces no-buffering num-thread-synthesize "
	"off-cpu overwrite pfm-events phys-data proc-map-timeout running-time setup-filter "
	"switch-events switch-max-files switch-output switch-output-event synth tail-synthesize "
	"threads timestamp-boundary timestamp-filename user-callchains user-regs vmlinux";

static bool is_perf_option(struct word name)
{
	for (struct word rest = word_of(perf_long_options); rest.text;) {
		struct word known = word_split(&rest, ' ');

		if (known.length == name.length && !memcmp(known.text, name.text, name.length))
			return true;
	}
	return keyword_find(perf_short_options, name);
}

static int refuse_long_option(const char *argument, struct error *error)
{
	struct word value = word_of(argument + strlen("--"));
	struct suggestion suggestion = { .word = word_split(&value, '=') };

	if (optopt)
		return fail(error, "--%.*s takes no value.", WORD_ARGS(suggestion.word));
	if (is_perf_option(suggestion.word))
		return fail(error, "perf's option --%.*s is not supported.",
			    WORD_ARGS(suggestion.word));
	for (const struct option *option = long_options; option->name; option++)
		suggestion_consider(&suggestion, option->name);
	suggestion_explain(&suggestion, "option", "see pmurec --help", error);
	return -1;
}

static int refuse_option(const char *argument, struct error *error)
{
	if (!strncmp(argument, "--", 2))
		return refuse_long_option(argument, error);
	for (const struct keyword *option = perf_short_options; option->name; option++)
		if (option->value == (uint64_t)optopt)
			return fail(error, "perf's option -%c (--%s) is not supported.", optopt,
				    option->name);
	return fail(error, "unknown option '-%c'; see pmurec --help.", optopt);
}

static int take_call_graph(struct request *request, const char *text, struct error *error)
{
	static const struct keyword methods[] = {
		{ "fp", 0, NULL },
		{ "dwarf", 0, "use fp, and build with -fno-omit-frame-pointer" },
		{ "lbr", 0, "use fp, or -j any_call for the latest calls" },
		{}
	};
	struct word depth = word_of(text);
	uint64_t frames = 0;

	if (!keyword_parse(methods, word_split(&depth, ','), "call-graph method", error))
		return -1;
	if (depth.text &&
	    parse_number(depth, "the depth of --call-graph", 1, PMUSAMP_MAX_STACK, &frames, error))
		return -1;
	request->fields |= PERF_SAMPLE_CALLCHAIN;
	request->max_stack = frames;
	return 0;
}

static int take_branches(struct request *request, const char *text, struct error *error)
{
	if (request->branches)
		return fail(error,
			    "give -b or -j only once; join filters with commas, as in -j call,u.");
	request->fields |= PERF_SAMPLE_BRANCH_STACK;
	return parse_branch_filter(text, &request->branches, error);
}

static int take_registers(struct options *options, const char *text, struct error *error)
{
	char names[MESSAGE_MAX];

	options->request.fields |= PERF_SAMPLE_REGS_INTR;
	options->request.registers = PMUSAMP_REGS_KNOWN;
	if (!text)
		return 0;
	text += *text == '=';
	if (strcmp(text, "?") != 0)
		return parse_registers(text, &options->request.registers, error);

	list_registers(names, sizeof(names));
	printf("available registers: %s\n", names);
	options->answered = true;
	return 0;
}

static int take_frequency(struct options *options, const char *text, struct error *error)
{
	options->frequency = FREQUENCY_MAX;
	if (!strcasecmp(text, "max"))
		return 0;
	return parse_number(word_of(text), "-F", 1, UINT32_MAX, &options->frequency, error);
}

static int take_ring_size(struct request *request, const char *text, struct error *error)
{
	uint64_t bytes;

	if (parse_size(word_of(text), "-m", PAGE_SIZE, PMUSAMP_MAX_RING_PAGES * PAGE_SIZE, &bytes,
		       error))
		return -1;
	for (request->ring_pages = 1; request->ring_pages * PAGE_SIZE < bytes;)
		request->ring_pages *= 2;
	return 0;
}

static int take_socket_buffer(struct options *options, const char *text, struct error *error)
{
	uint64_t bytes;

	if (parse_size(word_of(text), "--socket-buffer", 1, MAX_SOCKET_BUFFER, &bytes, error))
		return -1;
	options->socket_buffer = bytes;
	return 0;
}

static void take_switch(struct options *options, int option)
{
	switch (option) {
	case 'a':
		options->all_cpus = true;
		break;
	case 'B':
		options->no_build_ids = true;
		break;
	case 'd':
		options->request.fields |= PERF_SAMPLE_ADDR;
		break;
	case 'g':
		options->request.fields |= PERF_SAMPLE_CALLCHAIN;
		break;
	case 'h':
		fputs(usage, stdout);
		options->answered = true;
		break;
	case 'i':
		options->no_inherit = true;
		break;
	case 'q':
		options->quiet = true;
		break;
	case 'v':
		options->verbose = true;
		break;
	case 'W':
		options->request.fields |= PERF_SAMPLE_WEIGHT;
		break;
	case OPT_ALL_KERNEL:
		options->levels |= PMUSAMP_LEVEL_KERNEL;
		break;
	case OPT_ALL_USER:
		options->levels |= PMUSAMP_LEVEL_USER;
		break;
	case OPT_DRY_RUN:
		options->dry_run = true;
		break;
	case OPT_STRICT_FREQ:
		options->strict_frequency = true;
		break;
	case OPT_TRANSACTION:
		options->request.fields |= PERF_SAMPLE_TRANSACTION;
		break;
	default:
		/* -N, -P, -T and OPT_ALWAYS_TRUE ask for what every recording does. */
		break;
	}
}

static int take_option(struct options *options, int option, const char *value, struct error *error)
{
	struct request *request = &options->request;

	switch (option) {
	case 'b':
		return take_branches(request, "any", error);
	case 'C':
		return parse_cpu_list(value, &request->cpus, error);
	case 'c':
		return parse_number(word_of(value), "-c", 1, PMUSAMP_MAX_PERIOD, &options->period,
				    error);
	case 'e':
		return parse_events(value, &request->list, error);
	case 'F':
		return take_frequency(options, value, error);
	case 'I':
		return take_registers(options, value, error);
	case 'j':
		return take_branches(request, value, error);
	case 'm':
		return take_ring_size(request, value, error);
	case 'o':
		options->output = value;
		return 0;
	case 'p':
		return parse_pid_list(value, "-p", &request->pids, error);
	case 't':
		return parse_pid_list(value, "-t", &request->tids, error);
	case OPT_CALL_GRAPH:
		return take_call_graph(request, value, error);
	case OPT_SOCKET_BUFFER:
		return take_socket_buffer(options, value, error);
	default:
		take_switch(options, option);
		return 0;
	}
}

int options_parse(struct options *options, int argc, char *const *argv, struct error *error)
{
	options->argv = argv;
	options->socket_buffer = DEFAULT_SOCKET_BUFFER;

	while (!options->answered) {
		const char *argument = argv[optind];
		int option = getopt_long(argc, argv, short_options, long_options, NULL);

		if (option == -1)
			break;
		if (option == '?')
			return refuse_option(argument, error);
		if (option == ':')
			return fail(error, "%s needs a value; see pmurec --help.", argument);
		if (take_option(options, option, optarg, error))
			return -1;
	}
	if (optind < argc)
		options->command = &argv[optind];
	return 0;
}
