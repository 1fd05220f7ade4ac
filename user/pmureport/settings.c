// SPDX-License-Identifier: GPL-2.0
#include "pmureport/settings.h"

#include "syntax/option.h"
#include "syntax/registers.h"

#define BRIEF_ROWS	  25
#define PAGE_ROWS	  200
#define DEFAULT_THRESHOLD 0.5

const char settings_usage[] =
	"Usage: pmureport [OPTION]... [FILE]\n"
	"Shows what a recording of pmurec's or perf's holds.\n"
	"\n"
	"  -i, --input=FILE         default perf.data; - for standard input\n"
	"  -o, --output=FILE        default standard output\n"
	"      --format=FORMAT      text (default), json, html, folded or pprof\n"
	"\n"
	"  -s, --sort=KEYS          comm pid tgid cpu context dso sym srcline transaction weight\n"
	"                           {dso,symbol,srcline}_{from,to} mispredict\n"
	"  -g, --call-graph[=HOW]   graph, fractal, flat, folded or none; a threshold in percent;\n"
	"                           caller or callee. Default: graph,0.5\n"
	"      --children, --no-children   count callees too (default with -g)\n"
	"  -n, --show-nr-samples    add sample counts\n"
	"      --percent-limit=N    leave out rows below N percent\n"
	"      --top=N              at most N rows a table; 0 for all\n"
	"  -b, --branches           each branch with its targets and mispredicts\n"
	"      --regs=LIST          each symbol's commonest register values, as in di,si\n"
	"      --transactions       aborts by place, cause and code\n"
	"\n"
	"      --script             every sample, in perf script's layout\n"
	"  -F, --fields=LIST        comm pid tid cpu time period event context addr weight\n"
	"                           transaction ip sym symoff dso srcline iregs uregs brstack\n"
	"                           brstacksym; +FIELD and -FIELD change the default\n"
	"      --ns, -G, --hide-call-graph, --show-task-events, --show-mmap-events\n"
	"\n"
	"      --context=LIST       only task, softirq, hardirq or unknown\n"
	"  -c, --comms=LIST   -d, --dsos=LIST   -S, --symbols=LIST   -e, --event=NAME\n"
	"  -C, --cpu=LIST     --pid=LIST        --tid=LIST           --time=START,STOP\n"
	"\n"
	"      --symfs=DIRECTORY    look for binaries, debug files and JIT maps under it\n"
	"      --kallsyms=FILE      kernel symbols, for a recording that lacks its own\n"
	"  -q, --quiet              print no notices\n"
	"  -h, --help\n"
	"      --version\n";

enum {
	OPT_ALWAYS_TRUE = 256,
	OPT_CHILDREN,
	OPT_CONTEXT,
	OPT_FORMAT,
	OPT_KALLSYMS,
	OPT_MMAP_EVENTS,
	OPT_NO_CHILDREN,
	OPT_NS,
	OPT_PERCENT_LIMIT,
	OPT_PID,
	OPT_REGS,
	OPT_SCRIPT,
	OPT_SYMFS,
	OPT_TASK_EVENTS,
	OPT_TID,
	OPT_TIME,
	OPT_TOP,
	OPT_TRANSACTIONS,
};

/* With the leading '-', getopt_long() returns other arguments in their place, as this. */
#define OPT_ARGUMENT 1

static const char short_options[] = "-:bC:c:d:e:F:fGg::hi:no:qS:s:";

static const struct option long_options[] = {
	{ "branch-stack", no_argument, NULL, 'b' },
	{ "branches", no_argument, NULL, 'b' },
	{ "call-graph", optional_argument, NULL, 'g' },
	{ "children", no_argument, NULL, OPT_CHILDREN },
	{ "comms", required_argument, NULL, 'c' },
	{ "context", required_argument, NULL, OPT_CONTEXT },
	{ "cpu", required_argument, NULL, 'C' },
	{ "dsos", required_argument, NULL, 'd' },
	{ "event", required_argument, NULL, 'e' },
	{ "fields", required_argument, NULL, 'F' },
	{ "force", no_argument, NULL, 'f' },
	{ "format", required_argument, NULL, OPT_FORMAT },
	{ "header", no_argument, NULL, OPT_ALWAYS_TRUE },
	{ "help", no_argument, NULL, 'h' },
	{ "hide-call-graph", no_argument, NULL, 'G' },
	{ "input", required_argument, NULL, 'i' },
	{ "kallsyms", required_argument, NULL, OPT_KALLSYMS },
	{ "no-children", no_argument, NULL, OPT_NO_CHILDREN },
	{ "ns", no_argument, NULL, OPT_NS },
	{ "output", required_argument, NULL, 'o' },
	{ "percent-limit", required_argument, NULL, OPT_PERCENT_LIMIT },
	{ "pid", required_argument, NULL, OPT_PID },
	{ "quiet", no_argument, NULL, 'q' },
	{ "regs", required_argument, NULL, OPT_REGS },
	{ "script", no_argument, NULL, OPT_SCRIPT },
	{ "show-mmap-events", no_argument, NULL, OPT_MMAP_EVENTS },
	{ "show-nr-samples", no_argument, NULL, 'n' },
	{ "show-task-events", no_argument, NULL, OPT_TASK_EVENTS },
	{ "sort", required_argument, NULL, 's' },
	{ "stdio", no_argument, NULL, OPT_ALWAYS_TRUE },
	{ "symbols", required_argument, NULL, 'S' },
	{ "symfs", required_argument, NULL, OPT_SYMFS },
	{ "tid", required_argument, NULL, OPT_TID },
	{ "time", required_argument, NULL, OPT_TIME },
	{ "top", required_argument, NULL, OPT_TOP },
	{ "transactions", no_argument, NULL, OPT_TRANSACTIONS },
	{}
};

static const struct option_set option_set = {
	.short_options = short_options,
	.long_options = long_options,
	.hint = "see pmureport --help",
	.perf_long_options =
		"tui gtk hierarchy group inline parent vmlinux branch-history total-cycles mem-mode dump-raw-trace",
};

static int parse_percent(struct word word, const char *what, double *percent, struct error *error)
{
	g_autofree char *text = g_strndup(word.text, word.length);
	char *end;

	*percent = strtod(text, &end);
	if (end == text || (*end && strcmp(end, "%") != 0) || !(*percent >= 0 && *percent <= 100))
		return fail(error, "%s takes a percentage from 0 to 100, not '%.*s'.", what,
			    WORD_ARGS(word));
	return 0;
}

static int parse_call_graph(struct settings *settings, const char *text, struct error *error)
{
	enum {
		CALLER = GRAPH_FOLDED + 1,
		CALLEE,
		DEFAULT
	};
	static const struct keyword terms[] = {
		{ "graph", GRAPH_TREE, NULL }, { "fractal", GRAPH_FRACTAL, NULL },
		{ "flat", GRAPH_FLAT, NULL },  { "folded", GRAPH_FOLDED, NULL },
		{ "none", GRAPH_NONE, NULL },  { "caller", CALLER, NULL },
		{ "callee", CALLEE, NULL },    { "function", DEFAULT, NULL },
		{ "percent", DEFAULT, NULL },  {}
	};
	bool has_threshold = false;

	for (struct word rest = word_of(text); rest.text;) {
		struct word word = word_split(&rest, ',');
		const struct keyword *term;

		if (word.length && (g_ascii_isdigit(*word.text) || *word.text == '.')) {
			if (has_threshold)
				return fail(
					error,
					"-g takes one number, its threshold; perf's print limit ('%.*s') is not supported.",
					WORD_ARGS(word));
			has_threshold = true;
			if (parse_percent(word, "-g", &settings->graph_threshold, error))
				return -1;
			continue;
		}
		term = keyword_parse(terms, word, "call-graph term", error);
		if (!term)
			return -1;
		if (term->value < CALLER)
			settings->graph = term->value;
		else if (term->value != DEFAULT)
			settings->callers_first = term->value == CALLER ? YES : NO;
	}
	return 0;
}

static int choose_format(struct settings *settings, enum format format, struct error *error)
{
	if (settings->format_chosen && settings->format != format)
		return fail(error, "--script and each --format exclude one another; choose one.");
	settings->format = format;
	settings->format_chosen = true;
	return 0;
}

static int parse_format(struct settings *settings, const char *text, struct error *error)
{
	static const struct keyword formats[] = {
		{ "text", FORMAT_TEXT, NULL },	 { "json", FORMAT_JSON, NULL },
		{ "html", FORMAT_HTML, NULL },	 { "folded", FORMAT_FOLDED, NULL },
		{ "pprof", FORMAT_PPROF, NULL }, {}
	};
	const struct keyword *format = keyword_parse(formats, word_of(text), "format", error);

	return format ? choose_format(settings, format->value, error) : -1;
}

static int add_registers(struct settings *settings, const char *text, struct error *error)
{
	uint64_t registers;

	if (parse_registers(text, &registers, error))
		return -1;
	settings->registers |= registers;
	settings->tables |= TABLE_REGS;
	return 0;
}

static int set_once(const char **setting, const char *what, const char *value, struct error *error)
{
	if (*setting)
		return fail(error, "%s is given twice, as '%.*s' and '%.*s'.", what,
			    WORD_ARGS(word_of(*setting)), WORD_ARGS(word_of(value)));
	*setting = value;
	return 0;
}

static int take_filter(struct filter *filter, int option, const char *value, struct error *error)
{
	filter->active = true;
	switch (option) {
	case 'C':
		return parse_cpu_list(value, &filter->cpus, error);
	case 'c':
		return set_once(&filter->comms, "--comms", value, error);
	case 'd':
		return set_once(&filter->dsos, "--dsos", value, error);
	case 'S':
		return set_once(&filter->symbols, "--symbols", value, error);
	case OPT_CONTEXT:
		return filter_parse_contexts(filter, value, error);
	case OPT_PID:
		return parse_pid_list(value, "--pid", 0, &filter->pids, error);
	case OPT_TID:
		return parse_pid_list(value, "--tid", 0, &filter->tids, error);
	default:
		return filter_parse_time(filter, value, error);
	}
}

/* Returns false if the option isn't one of those without a value. */
static bool take_switch(struct settings *settings, int option)
{
	switch (option) {
	case 'b':
		settings->tables |= TABLE_BRANCHES;
		break;
	case OPT_TRANSACTIONS:
		settings->tables |= TABLE_ABORTS;
		break;
	case OPT_CHILDREN:
	case OPT_NO_CHILDREN:
		settings->tables |= TABLE_HOT;
		settings->children = option == OPT_CHILDREN ? YES : NO;
		break;
	case 'G':
		settings->script.hide_stacks = true;
		break;
	case OPT_NS:
		settings->script.nanoseconds = true;
		break;
	case OPT_MMAP_EVENTS:
		settings->script.show_mappings = true;
		break;
	case OPT_TASK_EVENTS:
		settings->script.show_tasks = true;
		break;
	case 'h':
		settings->wants_help = true;
		break;
	case 'n':
		settings->show_samples = true;
		break;
	case 'q':
		settings->quiet = true;
		break;
	default:
		return option == 'f' || option == OPT_ALWAYS_TRUE;
	}
	return true;
}

static int take_value(struct settings *settings, int option, const char *value, struct error *error)
{
	switch (option) {
	case 'i':
	case OPT_ARGUMENT:
		return set_once(&settings->input, "the input", value, error);
	case 'o':
		return set_once(&settings->output, "the output", value, error);
	case 'e':
		return set_once(&settings->filter.event, "--event", value, error);
	case OPT_SYMFS:
		return set_once(&settings->paths.root, "--symfs", value, error);
	case OPT_KALLSYMS:
		return set_once(&settings->paths.kallsyms, "--kallsyms", value, error);
	case OPT_FORMAT:
		return parse_format(settings, value, error);
	case OPT_SCRIPT:
		return choose_format(settings, FORMAT_SCRIPT, error);
	case 'F':
		return script_parse_fields(&settings->script, value, error);
	case 's':
		return keys_parse(value, &settings->keys, error);
	case 'g':
		settings->tables |= TABLE_HOT;
		settings->graph = GRAPH_TREE;
		return value ? parse_call_graph(settings, value, error) : 0;
	case OPT_REGS:
		return add_registers(settings, value, error);
	case OPT_PERCENT_LIMIT:
		return parse_percent(word_of(value), "--percent-limit", &settings->percent_limit,
				     error);
	case OPT_TOP:
		if (parse_number(word_of(value), "--top", 0, UINT32_MAX, &settings->top, error))
			return -1;
		settings->top = settings->top ?: UINT64_MAX;
		return 0;
	default:
		return take_filter(&settings->filter, option, value, error);
	}
}

static int check_combination(const struct settings *settings, struct error *error)
{
	const struct script_settings *script = &settings->script;

	if (settings->format != FORMAT_SCRIPT &&
	    (script->chosen || script->added || script->removed || script->show_mappings ||
	     script->show_tasks || script->nanoseconds || script->hide_stacks))
		return fail(error, "-F, -G, --ns and --show-*-events need --script.");
	if (settings->format == FORMAT_SCRIPT && settings->keys.count)
		return fail(error, "--script prints samples by time, so -s doesn't go with it.");
	if (!format_has_tables(settings->format) && (settings->top || settings->percent_limit))
		return fail(
			error,
			"--top and --percent-limit shorten tables, for --format text, json or html.");
	if (!format_has_tables(settings->format) && settings->tables & ~TABLE_HOT)
		return fail(
			error,
			"--branches, --regs and --transactions make tables, for --format text, json or html.");
	if (settings->keys.keeps & KEEP_BRANCH && settings_want_stacks(settings))
		return fail(error, "branch keys make a plain table, without call graphs.");
	if (settings->format == FORMAT_FOLDED && settings->keys.keeps & KEEP_ADDRESS)
		return fail(error,
			    "folded stacks hold functions, so srcline doesn't go with them.");
	return 0;
}

static int fill_in_defaults(struct settings *settings, struct error *error)
{
	settings->input = settings->input ?: "perf.data";
	if (!g_strcmp0(settings->output, "-"))
		settings->output = NULL;
	settings->paths.root = settings->paths.root ?: "";

	/* perf's "-b -s symbol_from" is one table. */
	if (settings->keys.keeps & KEEP_BRANCH)
		settings->tables &= ~TABLE_BRANCHES;
	if (settings->keys.count)
		settings->tables |= TABLE_HOT;
	settings->overview = !settings->tables;
	if (settings->overview)
		settings->tables = TABLE_HOT | TABLE_BRANCHES | TABLE_ABORTS;

	if (!settings->top && settings->format == FORMAT_HTML)
		settings->top = PAGE_ROWS;
	settings->brief = settings->overview && settings->format == FORMAT_TEXT && !settings->top &&
			  !settings->percent_limit;
	settings->top = settings->top ?: settings->brief ? BRIEF_ROWS : UINT64_MAX;

	settings->children = settings->children ?: settings->graph ? YES : NO;
	settings->callers_first = settings->callers_first ?: settings->children;
	if (settings->keys.count)
		return 0;
	return keys_parse(settings->format == FORMAT_FOLDED ? "comm" : "comm,dso,symbol",
			  &settings->keys, error);
}

int settings_parse(struct settings *settings, int argc, char *const *argv, struct error *error)
{
	settings->graph_threshold = DEFAULT_THRESHOLD;

	for (optind = 0; !settings->wants_help;) {
		int option = option_next(&option_set, argc, argv, error);
		const char *value = optarg;

		if (option < 0)
			return -1;
		if (!option)
			break;
		/* As in perf, -g takes the next argument unless that is an option. */
		if (option == 'g' && !value && optind < argc && *argv[optind] != '-')
			value = argv[optind++];
		if (!take_switch(settings, option) && take_value(settings, option, value, error))
			return -1;
	}
	while (optind < argc && !settings->wants_help)
		if (take_value(settings, OPT_ARGUMENT, argv[optind++], error))
			return -1;
	if (settings->wants_help)
		return 0;
	return check_combination(settings, error) ?: fill_in_defaults(settings, error);
}
