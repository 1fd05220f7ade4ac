// SPDX-License-Identifier: GPL-2.0
#include "perfdata/read/sideband.h"

#include "perfdata/read/sample.h"

static void take_comm(struct cursor *body, uint16_t misc, struct change *change)
{
	change->kind = misc & PERF_RECORD_MISC_COMM_EXEC ? CHANGE_EXEC : CHANGE_COMM;
	change->pid = take_u32(body);
	change->tid = take_u32(body);
	change->name = take_string(body);
}

static void take_fork_or_exit(struct cursor *body, const struct perf_event_header *header,
			      struct change *change)
{
	change->kind = header->type == PERF_RECORD_FORK ? CHANGE_FORK : CHANGE_EXIT;
	change->pid = take_u32(body);
	change->parent_pid = take_u32(body);
	change->tid = take_u32(body);
	change->parent_tid = take_u32(body);
	/* perf marks the forks that it makes up for tasks that already ran. */
	change->inherits_mappings = !(header->misc & PERF_RECORD_MISC_FORK_EXEC);
}

static void take_mapping(struct cursor *body, const struct perf_event_header *header,
			 struct change *change)
{
	uint16_t mode = header->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct mapping *mapping = &change->mapping;

	mapping->pid = take_u32(body);
	change->tid = take_u32(body);
	mapping->start = take_u64(body);
	mapping->length = take_u64(body);
	mapping->offset = take_u64(body);
	if (header->type == PERF_RECORD_MMAP2) {
		take_struct(body, &mapping->build_id, sizeof(mapping->build_id),
			    sizeof(mapping->build_id));
		if (!(header->misc & PERF_RECORD_MISC_MMAP_BUILD_ID) ||
		    mapping->build_id.size > BUILD_ID_MAX)
			mapping->build_id = (struct build_id){};
		mapping->protection = take_u32(body);
		mapping->flags = take_u32(body);
	}
	mapping->name = take_string(body);

	if (mode == PERF_RECORD_MISC_KERNEL)
		change->kind = CHANGE_KERNEL_MAPPING;
	else if (mode != PERF_RECORD_MISC_GUEST_KERNEL && mode != PERF_RECORD_MISC_GUEST_USER)
		change->kind = CHANGE_USER_MAPPING;
}

/* perf's record of a BPF program or a trampoline. */
static void take_generated_symbol(struct cursor *body, struct change *change)
{
	uint16_t flags;

	change->mapping.start = take_u64(body);
	change->mapping.length = take_u32(body);
	flags = take_u32(body) >> 16;
	change->mapping.name = take_string(body);
	if (!(flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER))
		change->kind = CHANGE_KERNEL_SYMBOL;
}

static bool take_update(struct description *description, struct cursor *body, struct change *change)
{
	uint64_t kind = take_u64(body);
	uint64_t id = take_u64(body);

	switch (kind) {
	case PERFDATA_UPDATE_NAME:
		description_name_event(description, id, take_string(body));
		break;
	case PERFDATA_UPDATE_PMUSAMP:
		return description_add_section(description, *body);
	case PMUSAMP_UPDATE_SYMBOL:
		change->kind = CHANGE_KERNEL_SYMBOL;
		change->mapping.start = take_u64(body);
		change->mapping.length = take_u64(body);
		change->mapping.name = take_string(body);
		break;
	case PERFDATA_UPDATE_VDSO:
		change->kind = CHANGE_VDSO;
		change->image = *body;
		break;
	}
	return true;
}

static bool take_attr(struct description *description, struct cursor body)
{
	struct cursor start = body, attr;

	take_u32(&start); /* type */
	attr = take_part(&body, take_u32(&start));
	return description_add_event(description, attr, body);
}

static void take_loss(struct description *description, uint32_t type, struct cursor *body)
{
	struct recorded_event *event;

	if (type == PERF_RECORD_LOST) {
		event = description_find_event(description, take_u64(body));
		if (event)
			event->lost_by_ring += take_u64(body);
	} else {
		event = record_event(description, type, *body);
		if (event)
			event->lost_by_summary += take_u64(body);
	}
}

bool sideband_decode(struct description *description, const struct perf_event_header *header,
		     struct cursor body, struct change *change)
{
	uint64_t feature;

	*change = (struct change){};
	switch (header->type) {
	case PERF_RECORD_COMM:
		take_comm(&body, header->misc, change);
		break;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		take_fork_or_exit(&body, header, change);
		break;
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		take_mapping(&body, header, change);
		break;
	case PERF_RECORD_KSYMBOL:
		take_generated_symbol(&body, change);
		break;
	case PERF_RECORD_LOST:
	case PERF_RECORD_LOST_SAMPLES:
		take_loss(description, header->type, &body);
		break;
	case PERF_RECORD_THROTTLE:
		description->throttles++;
		break;
	case PERFDATA_RECORD_ATTR:
		return take_attr(description, body);
	case PERFDATA_RECORD_BUILD_ID:
		return description_add_build_id(description, header->misc, body);
	case PERFDATA_RECORD_EVENT_UPDATE:
		return take_update(description, &body, change) && !body.overrun;
	case PERFDATA_RECORD_FEATURE:
		feature = take_u64(&body);
		return description_add_feature(description, feature, body);
	}
	return !body.overrun;
}
