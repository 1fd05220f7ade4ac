// SPDX-License-Identifier: GPL-2.0
#include "pmustat/options.h"

#include <string.h>

#include "syntax/option.h"

#define MAX_RUNS 1000000

enum {
	OPT_APPEND = FIRST_OWN_OPTION,
	OPT_INTERVAL_COUNT,
	OPT_NO_BIG_NUM,
};

static const char help[] =
	"Usage: pmustat [OPTION]... [--] [COMMAND [ARGUMENT]...]\n"
	"Counts the events of a command, running tasks or, by default, the whole system,\n"
	"split into task, softirq and hardirq.\n"
	"\n"
	"  -e, --event=LIST         as for pmurec, whose --list shows the names; by default\n"
	"                           task-clock,cycles,instructions,branches,branch-misses\n"
	"      modifiers            :u user  :k kernel  :t task  :s softirq  :i hardirq\n"
	"      --pfm-events=LIST    events in libpfm4's syntax\n"
	"  -T, --transaction        TSX's transactions, and the cycles that they took and lost\n"
	"      --all-user, --all-kernel   as :u or :k on every hardware event\n"
	"\n"
	"  -a, --all-cpus           the whole system\n"
	"  -C, --cpu=LIST           only these CPUs, as in 0,2-3\n"
	"  -p, --pid=LIST           running processes\n"
	"  -t, --tid=LIST           running threads\n"
	"  -i, --no-inherit         leave out new children and threads\n"
	"\n"
	"  -I, --interval-print=MS  print what each interval added\n"
	"      --interval-count=N   stop after N intervals\n"
	"  -r, --repeat=N           run the command N times, and print means\n"
	"  -v, --verbose            split softirq by vector: NET_RX, TIMER, ...\n"
	"  -x, --field-separator=S  print fields for scripts\n"
	"  -j, --json               print a JSON object for each event\n"
	"      --no-big-num         don't group digits\n"
	"  -o, --output=FILE        instead of standard error\n"
	"      --append             add to that file\n"
	"  -h, --help\n"
	"      --version\n";

static const struct option long_options[] = {
	SELECTION_LONG_OPTIONS,
	{ "append", no_argument, NULL, OPT_APPEND },
	{ "big-num", no_argument, NULL, 'B' },
	{ "field-separator", required_argument, NULL, 'x' },
	{ "help", no_argument, NULL, 'h' },
	{ "interval-count", required_argument, NULL, OPT_INTERVAL_COUNT },
	{ "interval-print", required_argument, NULL, 'I' },
	{ "json-output", no_argument, NULL, 'j' },
	{ "no-big-num", no_argument, NULL, OPT_NO_BIG_NUM },
	{ "output", required_argument, NULL, 'o' },
	{ "repeat", required_argument, NULL, 'r' },
	{ "transaction", no_argument, NULL, 'T' },
	{ "verbose", no_argument, NULL, 'v' },
	{},
};

static const struct keyword perf_short_options[] = {
	{ "bpf-prog", 'b', NULL }, { "cgroup", 'G', NULL },  { "delay", 'D', NULL },
	{ "detailed", 'd', NULL }, { "metrics", 'M', NULL }, { "no-aggr", 'A', NULL },
	{ "null", 'n', NULL },	   { "sync", 'S', NULL },    {}
};

static const struct option_set option_set = {
	.short_options = "+:" SELECTION_SHORT_OPTIONS "BhI:jo:r:Tvx:",
	.long_options = long_options,
	.hint = "see pmustat --help",
	.perf_short_options = perf_short_options,
	.perf_long_options =
		"bpf-attr-map bpf-counters control cputype filter for-each-cgroup group hybrid-merge "
		"interval-clear iostat log-fd metric-no-group metric-no-merge metric-no-threshold "
		"metric-only no-csv-summary no-merge no-scale per-cache per-cluster per-core per-die "
		"per-node per-socket per-thread percore-show-thread post pre quiet record-tpebs scale "
		"smi-cost summary table td-level timeout topdown",
};

void options_print_help(void)
{
	fputs(help, stdout);
}

static int take_format(struct options *options, enum format format, struct error *error)
{
	if (options->format && options->format != format)
		return fail(error, "-x and --json exclude each other; give only one.");
	options->format = format;
	return 0;
}

static int take_separator(struct options *options, const char *text, struct error *error)
{
	if (!*text)
		return fail(error, "-x takes a separator, as in -x, and this one is empty.");
	options->separator = strcmp(text, "\\t") == 0 ? "\t" : text;
	return take_format(options, FORMAT_CSV, error);
}

static void take_switch(struct options *options, int option)
{
	options->wants_help |= option == 'h';
	options->transactions |= option == 'T';
	options->by_vector |= option == 'v';
	options->append |= option == OPT_APPEND;
	if (option == 'B' || option == OPT_NO_BIG_NUM)
		options->plain_numbers = option == OPT_NO_BIG_NUM;
}

static int take_option(struct options *options, int option, const char *value, struct error *error)
{
	switch (option) {
	case 'I':
		return parse_number(word_of(value), "-I", 1, INT32_MAX, &options->interval_ms,
				    error);
	case OPT_INTERVAL_COUNT:
		return parse_number(word_of(value), "--interval-count", 1, INT32_MAX,
				    &options->max_intervals, error);
	case 'r':
		return parse_number(word_of(value), "-r", 1, MAX_RUNS, &options->runs, error);
	case 'j':
		return take_format(options, FORMAT_JSON, error);
	case 'x':
		return take_separator(options, value, error);
	case 'o':
		options->output = strcmp(value, "-") == 0 ? NULL : value;
		return 0;
	default:
		take_switch(options, option);
		return selection_take(&options->selection, &options->request, option, value, error);
	}
}

static int check_combination(const struct options *options, struct error *error)
{
	if (options->runs > 1 && !options->command)
		return fail(error, "-r needs a command to repeat.");
	if (options->runs > 1 && options->interval_ms)
		return fail(error, "-r and -I exclude each other; give only one.");
	if (options->max_intervals && !options->interval_ms)
		return fail(error, "--interval-count needs -I.");
	return 0;
}

int options_parse(struct options *options, int argc, char *const *argv, struct error *error)
{
	int option;

	options->runs = 1;
	while ((option = option_next(&option_set, argc, argv, error))) {
		if (option < 0 || take_option(options, option, optarg, error))
			return -1;
		if (options->wants_help)
			return 0;
	}
	if (optind == argc)
		return check_combination(options, error);

	/* perf stat's subcommands, which would otherwise be taken for programs. */
	if (strcmp(argv[optind - 1], "--") != 0 &&
	    (strcmp(argv[optind], "record") == 0 || strcmp(argv[optind], "report") == 0))
		return fail(
			error,
			"perf's 'stat %s' is not supported; put -- before a command of that name.",
			argv[optind]);
	options->command = &argv[optind];
	return check_combination(options, error);
}
