// SPDX-License-Identifier: GPL-2.0
#include "pmurec/options.h"

#include <pwd.h>
#include <string.h>
#include <sys/user.h>

#include "pmurec/usage.h"
#include "syntax/branch.h"
#include "syntax/option.h"
#include "syntax/registers.h"

#define DEFAULT_SOCKET_BUFFER (8 << 20)
#define MAX_SOCKET_BUFFER     (512 << 20)
#define DEFAULT_USER_STACK    8192
#define DEFAULT_COMPRESSION   1
#define MAX_COMPRESSION	      22
#define MAX_FILE_SIZE	      (1ULL << 60)

enum {
	OPT_ALWAYS_TRUE = FIRST_OWN_OPTION,
	OPT_CALL_GRAPH,
	OPT_CHECK,
	OPT_DRY_RUN,
	OPT_LIST,
	OPT_MAX_SIZE,
	OPT_SOCKET_BUFFER,
	OPT_STRICT_FREQ,
	OPT_TRANSACTION,
	OPT_USER_REGS,
};

static const char short_options[] = "+:" SELECTION_SHORT_OPTIONS
				    "Bbc:D:dF:G:ghI::j:k:m:No:PqTu:vWz::";

static const struct option long_options[] = {
	SELECTION_LONG_OPTIONS,
	{ "branch-any", no_argument, NULL, 'b' },
	{ "branch-filter", required_argument, NULL, 'j' },
	{ "buildid-all", no_argument, NULL, OPT_ALWAYS_TRUE },
	{ "buildid-mmap", no_argument, NULL, OPT_ALWAYS_TRUE },
	{ "call-graph", required_argument, NULL, OPT_CALL_GRAPH },
	{ "cgroup", required_argument, NULL, 'G' },
	{ "check", no_argument, NULL, OPT_CHECK },
	{ "clockid", required_argument, NULL, 'k' },
	{ "compression-level", optional_argument, NULL, 'z' },
	{ "count", required_argument, NULL, 'c' },
	{ "data", no_argument, NULL, 'd' },
	{ "delay", required_argument, NULL, 'D' },
	{ "dry-run", no_argument, NULL, OPT_DRY_RUN },
	{ "freq", required_argument, NULL, 'F' },
	{ "help", no_argument, NULL, 'h' },
	{ "intr-regs", optional_argument, NULL, 'I' },
	{ "list", no_argument, NULL, OPT_LIST },
	{ "max-size", required_argument, NULL, OPT_MAX_SIZE },
	{ "mmap-pages", required_argument, NULL, 'm' },
	{ "no-bpf-event", no_argument, NULL, OPT_ALWAYS_TRUE },
	{ "no-buildid", no_argument, NULL, 'B' },
	{ "no-buildid-cache", no_argument, NULL, 'N' },
	{ "output", required_argument, NULL, 'o' },
	{ "per-thread", no_argument, NULL, 'i' },
	{ "period", no_argument, NULL, 'P' },
	{ "quiet", no_argument, NULL, 'q' },
	{ "sample-cpu", no_argument, NULL, OPT_ALWAYS_TRUE },
	{ "sample-identifier", no_argument, NULL, OPT_ALWAYS_TRUE },
	{ "socket-buffer", required_argument, NULL, OPT_SOCKET_BUFFER },
	{ "strict-freq", no_argument, NULL, OPT_STRICT_FREQ },
	{ "timestamp", no_argument, NULL, 'T' },
	{ "transaction", no_argument, NULL, OPT_TRANSACTION },
	{ "uid", required_argument, NULL, 'u' },
	{ "user-regs", optional_argument, NULL, OPT_USER_REGS },
	{ "verbose", no_argument, NULL, 'v' },
	{ "weight", no_argument, NULL, 'W' },
	{}
};

/* perf record's other options; the value is the short form. */
static const struct keyword perf_short_options[] = {
	{ "no-samples", 'n', NULL }, { "raw-samples", 'R', NULL }, { "realtime", 'r', NULL },
	{ "snapshot", 'S', NULL },   { "stat", 's', NULL },	   {}
};

static const char perf_long_options[] =
	"affinity aio all-cgroups aux-sample clang-opt clang-path code-page-size control "
	"data-mmap data-page-size debuginfod exclude-perf filter group kcore kernel-callchains "
	"mmap-flush namespaces no-buffering num-thread-synthesize off-cpu overwrite phys-data "
	"proc-map-timeout running-time sample-mem-info setup-filter switch-events "
	"switch-max-files switch-output switch-output-event synth tail-synthesize threads "
	"timestamp-boundary timestamp-filename user-callchains vmlinux";

static const struct option_set option_set = {
	.short_options = short_options,
	.long_options = long_options,
	.hint = "see pmurec --help",
	.perf_short_options = perf_short_options,
	.perf_long_options = perf_long_options,
};

static int take_call_graph(struct options *options, const char *text, struct error *error)
{
	static const struct keyword methods[] = { { "fp", CALL_GRAPH_FP, NULL },
						  { "dwarf", CALL_GRAPH_DWARF, NULL },
						  { "lbr", CALL_GRAPH_LBR, NULL },
						  {} };
	struct word size = word_of(text);
	const struct keyword *method = keyword_parse(methods, word_split(&size, ','),
						     "call-graph method", error);

	if (!method)
		return -1;
	options->request.fields |= PERF_SAMPLE_CALLCHAIN;
	options->call_graph = method->value;
	options->call_graph_size = method->value == CALL_GRAPH_DWARF ? DEFAULT_USER_STACK : 0;
	if (!size.text)
		return 0;
	if (method->value == CALL_GRAPH_LBR)
		return fail(error, "--call-graph lbr takes no size: the CPU sets its depth.");
	if (method->value == CALL_GRAPH_DWARF)
		return parse_number(size, "the stack size of --call-graph", 1,
				    PMUSAMP_MAX_USER_STACK, &options->call_graph_size, error);
	return parse_number(size, "the depth of --call-graph", 1, PMUSAMP_MAX_STACK,
			    &options->call_graph_size, error);
}

static int take_branches(struct request *request, const char *text, struct error *error)
{
	if (request->branches)
		return fail(error,
			    "give -b or -j only once; join filters with commas, as in -j call,u.");
	request->fields |= PERF_SAMPLE_BRANCH_STACK;
	return parse_branch_filter(text, &request->branches, error);
}

static int take_registers(struct options *options, const char *text, uint64_t *mask,
			  struct error *error)
{
	char names[MESSAGE_MAX];

	*mask = PMUSAMP_REGS_KNOWN;
	if (!text)
		return 0;
	text += *text == '=';
	if (strcmp(text, "?") != 0)
		return parse_registers(text, mask, error);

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

/* As perf does: the Nth name is for the Nth event, and a lone one for all that came before. */
static int take_cgroups(struct options *options, const char *text, struct error *error)
{
	size_t events = options->request.list.count;

	for (struct word rest = word_of(text); rest.text;) {
		if (options->cgroup_names == PMUSAMP_MAX_EVENTS)
			return fail(error, "-G names more cgroups than there can be events.");
		options->cgroups[options->cgroup_names++] = word_split(&rest, ',');
	}
	if (options->cgroup_names == 1)
		for (size_t i = 1; i < (events ?: PMUSAMP_MAX_EVENTS); i++)
			options->cgroups[i] = options->cgroups[0];
	return 0;
}

static int take_user(struct options *options, const char *text, struct error *error)
{
	const struct passwd *user = getpwnam(text);
	uint64_t uid = user ? user->pw_uid : 0;

	if (!user && (!parse_digits(word_of(text), 10, &uid) || uid >= UINT32_MAX))
		return fail(error, "-u takes a user's name or number, and there is no user '%.*s'.",
			    WORD_ARGS(word_of(text)));
	options->user = text;
	options->uid = uid;
	return 0;
}

static int take_clock(struct request *request, const char *text, struct error *error)
{
	static const struct keyword clocks[] = { { "monotonic", CLOCK_MONOTONIC, NULL },
						 { "monotonic_raw", CLOCK_MONOTONIC_RAW, NULL },
						 { "realtime", CLOCK_REALTIME, NULL },
						 { "boottime", CLOCK_BOOTTIME, NULL },
						 { "tai", CLOCK_TAI, NULL },
						 { "mono", CLOCK_MONOTONIC, NULL },
						 { "raw", CLOCK_MONOTONIC_RAW, NULL },
						 { "real", CLOCK_REALTIME, NULL },
						 { "boot", CLOCK_BOOTTIME, NULL },
						 {} };
	const struct keyword *clock;
	uint64_t number;

	if (parse_digits(word_of(text), 10, &number))
		for (clock = clocks; clock->name; clock++)
			if (clock->value == number)
				text = clock->name;
	if (!strncasecmp(text, "CLOCK_", strlen("CLOCK_")))
		text += strlen("CLOCK_");

	clock = keyword_parse(clocks, word_of(text), "clock", error);
	if (!clock)
		return -1;
	request->clock = clock->value;
	return 0;
}

static int take_compression(struct options *options, const char *text, struct error *error)
{
	options->compression = DEFAULT_COMPRESSION;
	if (!text)
		return 0;
	return parse_number(word_of(text), "-z", 0, MAX_COMPRESSION, &options->compression, error);
}

static void take_switch(struct options *options, int option)
{
	switch (option) {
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
		usage_print();
		options->answered = true;
		break;
	case 'N':
		options->no_cache = true;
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
	case OPT_CHECK:
		options->check = true;
		break;
	case OPT_LIST:
		options->list = true;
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
		/* Of ours, -P, -T and OPT_ALWAYS_TRUE ask for what every recording does. */
		break;
	}
}

static int take_option(struct options *options, int option, const char *value, struct error *error)
{
	struct request *request = &options->request;

	switch (option) {
	case 'b':
		return take_branches(request, "any", error);
	case 'c':
		return parse_number(word_of(value), "-c", 1, PMUSAMP_MAX_PERIOD, &options->period,
				    error);
	case 'D':
		return schedule_parse(&options->schedule, value, error);
	case 'F':
		return take_frequency(options, value, error);
	case 'G':
		return take_cgroups(options, value, error);
	case 'I':
		request->fields |= PERF_SAMPLE_REGS_INTR;
		return take_registers(options, value, &request->registers, error);
	case 'j':
		return take_branches(request, value, error);
	case 'k':
		return take_clock(request, value, error);
	case 'm':
		return take_ring_size(request, value, error);
	case 'o':
		options->output = value;
		return 0;
	case 'u':
		return take_user(options, value, error);
	case 'z':
		return take_compression(options, value, error);
	case OPT_CALL_GRAPH:
		return take_call_graph(options, value, error);
	case OPT_MAX_SIZE:
		return parse_size(word_of(value), "--max-size", 1, MAX_FILE_SIZE,
				  &options->max_size, error);
	case OPT_USER_REGS:
		request->fields |= PERF_SAMPLE_REGS_USER;
		return take_registers(options, value, &request->user_registers, error);
	case OPT_SOCKET_BUFFER:
		return take_socket_buffer(options, value, error);
	default:
		take_switch(options, option);
		return selection_take(&options->selection, request, option, value, error);
	}
}

int options_parse(struct options *options, int argc, char *const *argv, struct error *error)
{
	options->argv = argv;
	options->request.clock = CLOCK_MONOTONIC;
	options->socket_buffer = DEFAULT_SOCKET_BUFFER;

	while (!options->answered) {
		int option = option_next(&option_set, argc, argv, error);

		if (!option)
			break;
		if (option < 0 || take_option(options, option, optarg, error))
			return -1;
	}
	if (optind < argc)
		options->command = &argv[optind];
	if (options->check && argc > 2)
		return fail(error, "--check takes no other option or argument.");
	return 0;
}
