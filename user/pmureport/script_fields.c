// SPDX-License-Identifier: GPL-2.0
#include "pmureport/script_fields.h"

#include "syntax/word.h"

#define DEFAULT_FIELDS                                                                  \
	(FIELD_COMM | FIELD_TID | FIELD_CPU | FIELD_TIME | FIELD_PERIOD | FIELD_EVENT | \
	 FIELD_CONTEXT | FIELD_TRANSACTION | FIELD_IP | FIELD_SYM | FIELD_SYMOFF | FIELD_DSO)

static const struct keyword field_names[] = {
	{ "comm", FIELD_COMM, NULL },
	{ "pid", FIELD_PID, NULL },
	{ "tid", FIELD_TID, NULL },
	{ "cpu", FIELD_CPU, NULL },
	{ "time", FIELD_TIME, NULL },
	{ "period", FIELD_PERIOD, NULL },
	{ "event", FIELD_EVENT, NULL },
	{ "context", FIELD_CONTEXT, NULL },
	{ "addr", FIELD_ADDR, NULL },
	{ "weight", FIELD_WEIGHT, NULL },
	{ "transaction", FIELD_TRANSACTION, NULL },
	{ "ip", FIELD_IP, NULL },
	{ "sym", FIELD_SYM, NULL },
	{ "symoff", FIELD_SYMOFF, NULL },
	{ "dso", FIELD_DSO, NULL },
	{ "srcline", FIELD_SRCLINE, NULL },
	{ "iregs", FIELD_IREGS, NULL },
	{ "uregs", FIELD_UREGS, NULL },
	{ "brstack", FIELD_BRSTACK, NULL },
	{ "brstacksym", FIELD_BRSTACKSYM, NULL },
	{},
};

int script_parse_fields(struct script_settings *settings, const char *text, struct error *error)
{
	for (struct word rest = word_of(text); rest.text;) {
		struct word name = word_split(&rest, ',');
		uint32_t *set = &settings->chosen;
		const struct keyword *field;

		if (name.length && (*name.text == '+' || *name.text == '-')) {
			set = *name.text == '+' ? &settings->added : &settings->removed;
			name = (struct word){ name.text + 1, name.length - 1 };
		}
		field = keyword_parse(field_names, name, "field", error);
		if (!field)
			return -1;
		*set |= field->value;
	}
	return 0;
}

static const struct {
	uint32_t fields;
	uint64_t one_of; /* in the event's sample_type */
	const char *option;
} needs[] = {
	{ FIELD_PID | FIELD_TID, PERF_SAMPLE_TID, "pmurec" },
	{ FIELD_CPU, PERF_SAMPLE_CPU, "--sample-cpu" },
	{ FIELD_TIME, PERF_SAMPLE_TIME, "-T" },
	{ FIELD_ADDR, PERF_SAMPLE_ADDR, "-d" },
	{ FIELD_WEIGHT, PERF_SAMPLE_WEIGHT_TYPE, "-W" },
	{ FIELD_TRANSACTION, PERF_SAMPLE_TRANSACTION, "--transaction" },
	{ FIELD_IREGS, PERF_SAMPLE_REGS_INTR, "-I" },
	{ FIELD_UREGS, PERF_SAMPLE_REGS_USER, "--user-regs" },
	{ FIELD_BRSTACK | FIELD_BRSTACKSYM, PERF_SAMPLE_BRANCH_STACK, "-b or -j" },
};

static const char *how_to_record(uint32_t field)
{
	for (size_t i = 0; i < ARRAY_SIZE(needs); i++)
		if (needs[i].fields & field)
			return needs[i].option;
	return "pmurec";
}

static uint32_t missing_fields(const struct recorded_event *event)
{
	uint32_t missing = event->contexts_measurable ? 0 : FIELD_CONTEXT;

	for (size_t i = 0; i < ARRAY_SIZE(needs); i++)
		if (!(event->attr.sample_type & needs[i].one_of))
			missing |= needs[i].fields;
	return missing;
}

uint32_t script_fields_of(const struct script_settings *settings,
			  const struct recorded_event *event)
{
	uint32_t wanted = (settings->chosen ?: DEFAULT_FIELDS) | settings->added;

	return wanted & ~settings->removed & ~missing_fields(event);
}

int script_check_fields(const struct script_settings *settings,
			const struct description *description, struct error *error)
{
	uint32_t missing = settings->chosen | settings->added;

	for (size_t i = 0; i < description->events->len; i++)
		missing &= missing_fields(description_event(description, i));
	for (const struct keyword *field = field_names; field->name; field++)
		if (missing & field->value)
			return fail(
				error,
				"the samples of this recording have no '%s' field; record with %s.",
				field->name, how_to_record(field->value));
	return 0;
}
