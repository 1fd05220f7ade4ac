// SPDX-License-Identifier: GPL-2.0
/* Where the fields of a sample lie, as its event's sample_type decides. */
#include "perfdata/read/sample.h"

/* Newer than Debian 12's headers. */
#define BRANCH_COUNTERS (1 << 19)

#define HAS(fields, name) (!!((fields) & PERF_SAMPLE_##name))

static uint64_t word_from_start(struct cursor body, size_t index)
{
	take_array(&body, index, sizeof(uint64_t));
	return take_u64(&body);
}

static uint64_t word_from_end(struct cursor body, size_t index)
{
	return word_from_start(body, body.left / sizeof(uint64_t) - 1 - index);
}

/* All events of a file keep their id in the same place. */
struct recorded_event *record_event(const struct description *description, uint32_t type,
				    struct cursor body)
{
	const struct perf_event_attr *attr;
	uint64_t fields, id = 0;

	if (description->events->len < 2)
		return description_find_event(description, 0);

	attr = &description_event(description, 0)->attr;
	fields = attr->sample_type;
	if (type == PERF_RECORD_SAMPLE) {
		if (HAS(fields, IDENTIFIER))
			id = word_from_start(body, 0);
		else if (HAS(fields, ID))
			id = word_from_start(body, HAS(fields, IP) + HAS(fields, TID) +
							   HAS(fields, TIME) + HAS(fields, ADDR));
	} else if (attr->sample_id_all) {
		if (HAS(fields, IDENTIFIER))
			id = word_from_end(body, 0);
		else if (HAS(fields, ID))
			id = word_from_end(body, HAS(fields, CPU) + HAS(fields, STREAM_ID));
	}
	return description_find_event(description, id);
}

uint64_t record_time(const struct description *description, uint32_t type, struct cursor body)
{
	const struct recorded_event *event = record_event(description, type, body);
	uint64_t fields = event ? event->attr.sample_type : 0;

	if (!HAS(fields, TIME))
		return 0;
	if (type == PERF_RECORD_SAMPLE)
		return word_from_start(body, HAS(fields, IDENTIFIER) + HAS(fields, IP) +
						     HAS(fields, TID));
	if (!event->attr.sample_id_all)
		return 0;
	return word_from_end(body, HAS(fields, IDENTIFIER) + HAS(fields, CPU) +
					   HAS(fields, STREAM_ID) + HAS(fields, ID));
}

static void skip_counter_values(struct cursor *body, uint64_t format)
{
	uint64_t count = format & PERF_FORMAT_GROUP ? take_u64(body) : 1;
	size_t times = !!(format & PERF_FORMAT_TOTAL_TIME_ENABLED) +
		       !!(format & PERF_FORMAT_TOTAL_TIME_RUNNING);
	size_t each = 1 + !!(format & PERF_FORMAT_ID) + !!(format & PERF_FORMAT_LOST);

	take_array(body, times, sizeof(uint64_t));
	take_array(body, count, each * sizeof(uint64_t));
}

static void take_fixed_fields(struct cursor *body, uint64_t fields, struct sample *sample)
{
	if (HAS(fields, IDENTIFIER))
		take_u64(body);
	if (HAS(fields, IP))
		sample->ip = take_u64(body);
	if (HAS(fields, TID)) {
		sample->pid = take_u32(body);
		sample->tid = take_u32(body);
	}
	if (HAS(fields, TIME))
		sample->time = take_u64(body);
	if (HAS(fields, ADDR))
		sample->address = take_u64(body);
	take_array(body, HAS(fields, ID) + HAS(fields, STREAM_ID), sizeof(uint64_t));
	if (HAS(fields, CPU))
		sample->cpu = take_u64(body);
	if (HAS(fields, PERIOD))
		sample->period = take_u64(body);
}

static void take_context(struct cursor *body, struct sample *sample)
{
	struct cursor raw = take_part(body, take_u32(body));
	uint32_t context = take_u32(&raw);

	if (sample->event->contexts_measurable && !raw.overrun && context < PMUSAMP_CONTEXT_COUNT)
		sample->context = context;
}

static void take_branches(struct cursor *body, uint64_t kinds, struct sample *sample)
{
	sample->branch_count = take_u64(body);
	if (kinds & PERF_SAMPLE_BRANCH_HW_INDEX)
		take_u64(body);
	sample->branches = take_array(body, sample->branch_count, sizeof(struct branch));
	if (kinds & BRANCH_COUNTERS)
		take_array(body, sample->branch_count, sizeof(uint64_t));
}

static void take_registers(struct cursor *body, uint64_t mask, struct registers *registers)
{
	registers->abi = take_u64(body);
	if (registers->abi == PERF_SAMPLE_REGS_ABI_NONE)
		return;
	registers->mask = mask;
	registers->values = take_array(body, __builtin_popcountll(mask), sizeof(uint64_t));
}

static void take_user_stack(struct cursor *body, struct sample *sample)
{
	uint64_t size = take_u64(body), used;

	if (!size)
		return;
	sample->user_stack = take_part(body, size);
	used = take_u64(body);
	sample->user_stack.left = MIN(sample->user_stack.left, used);
}

static void take_optional_fields(struct cursor *body, const struct perf_event_attr *attr,
				 struct sample *sample)
{
	uint64_t fields = attr->sample_type;

	if (HAS(fields, READ))
		skip_counter_values(body, attr->read_format);
	if (HAS(fields, CALLCHAIN)) {
		sample->chain_length = take_u64(body);
		sample->chain = take_array(body, sample->chain_length, sizeof(uint64_t));
	}
	if (HAS(fields, RAW))
		take_context(body, sample);
	if (HAS(fields, BRANCH_STACK))
		take_branches(body, attr->branch_sample_type, sample);
	if (HAS(fields, REGS_USER))
		take_registers(body, attr->sample_regs_user, &sample->user_regs);
	if (HAS(fields, STACK_USER))
		take_user_stack(body, sample);
	if (HAS(fields, WEIGHT))
		sample->weight = take_u64(body);
	else if (HAS(fields, WEIGHT_STRUCT))
		sample->weight = (uint32_t)take_u64(body);
	if (HAS(fields, DATA_SRC))
		take_u64(body);
	if (HAS(fields, TRANSACTION))
		sample->transaction = take_u64(body);
	if (HAS(fields, REGS_INTR))
		take_registers(body, attr->sample_regs_intr, &sample->interrupt_regs);
}

bool sample_decode(const struct description *description, uint16_t misc, struct cursor body,
		   struct sample *sample)
{
	const struct recorded_event *event = record_event(description, PERF_RECORD_SAMPLE, body);

	if (!event)
		return false;
	*sample = (struct sample){
		.event = event,
		.mode = misc & PERF_RECORD_MISC_CPUMODE_MASK,
		.context = PMUSAMP_CONTEXT_UNKNOWN,
		.pid = NOT_RECORDED,
		.tid = NOT_RECORDED,
		.cpu = NOT_RECORDED,
		.period = event->attr.sample_period,
	};
	take_fixed_fields(&body, event->attr.sample_type, sample);
	take_optional_fields(&body, &event->attr, sample);
	return !body.overrun;
}
