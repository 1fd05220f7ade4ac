// SPDX-License-Identifier: GPL-2.0
/* The keys of -s. */
#include "pmureport/keys.h"

#include <inttypes.h>

#include "perfdata/read/sample.h"
#include "pmureport/labels.h"
#include "symbols/debug_info.h"

static uint64_t comm_value(const struct origin *origin)
{
	return (uintptr_t)origin->trace->comm;
}

static void comm_label(GString *label, const struct origin *origin)
{
	g_string_append(label, origin->trace->comm);
}

static uint64_t thread_value(const struct origin *origin)
{
	return origin->trace->tid;
}

static void thread_label(GString *label, const struct origin *origin)
{
	g_string_append_printf(label, "%d:%s", (int32_t)origin->trace->tid, origin->trace->comm);
}

static uint64_t process_value(const struct origin *origin)
{
	return origin->trace->pid;
}

static void process_label(GString *label, const struct origin *origin)
{
	g_string_append_printf(label, "%d", (int32_t)origin->trace->pid);
}

static uint64_t cpu_value(const struct origin *origin)
{
	return origin->trace->cpu;
}

static void cpu_label(GString *label, const struct origin *origin)
{
	g_string_append_printf(label, "%03d", (int32_t)origin->trace->cpu);
}

static uint64_t context_value(const struct origin *origin)
{
	return origin->trace->context;
}

static void context_label(GString *label, const struct origin *origin)
{
	g_string_append(label, context_name(origin->trace->context));
}

static uint64_t transaction_value(const struct origin *origin)
{
	return origin->trace->transaction;
}

static void transaction_label(GString *label, const struct origin *origin)
{
	label_transaction(label, origin->trace->transaction);
}

static uint64_t weight_value(const struct origin *origin)
{
	return origin->trace->weight;
}

static void weight_label(GString *label, const struct origin *origin)
{
	g_string_append_printf(label, "%" PRIu64, origin->trace->weight);
}

static uint64_t prediction_value(const struct origin *origin)
{
	return origin->trace->prediction;
}

static void prediction_label(GString *label, const struct origin *origin)
{
	uint8_t prediction = origin->trace->prediction;

	g_string_append(label, !prediction ? "N/A" : prediction & BRANCH_MISPREDICTED ? "Y" : "N");
}

static uint64_t dso_value(const struct origin *origin)
{
	return (uintptr_t)origin->place->dso->name;
}

static void dso_label(GString *label, const struct origin *origin)
{
	g_string_append(label, origin->place->dso->name);
}

static uint64_t symbol_value(const struct origin *origin)
{
	return origin->place->function->id;
}

static void symbol_label(GString *label, const struct origin *origin)
{
	label_function(label, origin->place);
}

static uint64_t line_value(const struct origin *origin)
{
	return (uintptr_t)place_source_line(origin->place) ?: (uintptr_t)origin->place;
}

static void line_label(GString *label, const struct origin *origin)
{
	const char *line = place_source_line(origin->place);

	if (line)
		g_string_append(label, line);
	else
		label_place(label, origin->place);
}

#define BRANCH_FUNCTION (KEEP_BRANCH | KEEP_FUNCTION)
#define BRANCH_ADDRESS	(KEEP_BRANCH | KEEP_ADDRESS)

/* In perf, "pid" sorts by thread and "tgid" by process. */
static const struct sort_key sort_keys[] = {
	{ "comm", "Command", KEEP_COMM, false, comm_value, comm_label },
	{ "pid", "Pid:Command", KEEP_TID | KEEP_COMM, false, thread_value, thread_label },
	{ "tgid", "Process", KEEP_PID, false, process_value, process_label },
	{ "cpu", "CPU", KEEP_CPU, false, cpu_value, cpu_label },
	{ "context", "Context", KEEP_CONTEXT, false, context_value, context_label },
	{ "dso", "Shared Object", KEEP_FUNCTION, false, dso_value, dso_label },
	{ "symbol", "Symbol", KEEP_FUNCTION, false, symbol_value, symbol_label },
	{ "srcline", "Source:Line", KEEP_ADDRESS, false, line_value, line_label },
	{ "transaction", "Transaction", KEEP_TRANSACTION, false, transaction_value,
	  transaction_label },
	{ "weight", "Weight", KEEP_WEIGHT, false, weight_value, weight_label },
	{ "dso_from", "Source Object", BRANCH_FUNCTION, false, dso_value, dso_label },
	{ "dso_to", "Target Object", BRANCH_FUNCTION, true, dso_value, dso_label },
	{ "symbol_from", "Source Symbol", BRANCH_FUNCTION, false, symbol_value, symbol_label },
	{ "symbol_to", "Target Symbol", BRANCH_FUNCTION, true, symbol_value, symbol_label },
	{ "srcline_from", "Source Line", BRANCH_ADDRESS, false, line_value, line_label },
	{ "srcline_to", "Target Line", BRANCH_ADDRESS, true, line_value, line_label },
	{ "mispredict", "Mispredicted", KEEP_BRANCH, false, prediction_value, prediction_label },
};

static struct word without_alias(struct word name)
{
	static const char *const aliases[][2] = { { "sym", "symbol" },
						  { "tid", "pid" },
						  { "local_weight", "weight" } };

	for (size_t i = 0; i < ARRAY_SIZE(aliases); i++)
		if (word_is(name, aliases[i][0]))
			return word_of(aliases[i][1]);
	return name;
}

static void add_once(struct key_list *list, const struct sort_key *key)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->keys[i] == key)
			return;
	list->keys[list->count++] = key;
	list->keeps |= key->keeps;
}

int keys_parse(const char *text, struct key_list *list, struct error *error)
{
	struct keyword names[ARRAY_SIZE(sort_keys) + 1] = {};

	_Static_assert(ARRAY_SIZE(sort_keys) <= MAX_KEYS, "a list has room for every key");
	for (size_t i = 0; i < ARRAY_SIZE(sort_keys); i++)
		names[i] = (struct keyword){ sort_keys[i].name, i, NULL };

	for (struct word rest = word_of(text); rest.text;) {
		const struct keyword *name = keyword_parse(
			names, without_alias(word_split(&rest, ',')), "sort key", error);

		if (!name)
			return -1;
		add_once(list, &sort_keys[name->value]);
	}
	return 0;
}
