// SPDX-License-Identifier: GPL-2.0
/* perf script's layout, to the space. */
#include "pmureport/script.h"

#include <inttypes.h>
#include <sys/mman.h>

#include "pmureport/labels.h"
#include "symbols/debug_info.h"
#include "syntax/registers.h"

#define COMM_WIDTH    16
#define ADDRESS_WIDTH 16

/* A task that is being torn down has the id -1. */
static size_t put_id(struct printer *out, int32_t id, size_t width)
{
	if (id >= 0)
		return put_number(out, id, 10, width, ' ');
	put_right(out, "-1", width);
	return MAX(width, strlen("-1"));
}

static void put_time(const struct script *script, uint64_t time)
{
	put_decimal(script->out, time / NSEC_PER_SEC, 5, ' ');
	put_char(script->out, '.');
	if (script->settings->nanoseconds)
		put_decimal(script->out, time % NSEC_PER_SEC, 9, '0');
	else
		put_decimal(script->out, time % NSEC_PER_SEC / 1000, 6, '0');
	put(script->out, ": ");
}

static void put_who_and_when(const struct script *script, const struct hit *hit, bool with_stack)
{
	const struct sample *sample = hit->sample;
	uint32_t fields = script->fields;
	struct printer *out = script->out;

	if (fields & FIELD_COMM) {
		put_right(out, hit->thread->comm, with_stack ? 0 : COMM_WIDTH);
		put_char(out, ' ');
	}
	if (fields & (FIELD_PID | FIELD_TID)) {
		put_id(out, fields & FIELD_PID ? sample->pid : sample->tid, 5);
		if (fields & FIELD_PID && fields & FIELD_TID) {
			put_char(out, '/');
			put_padding(out, 5, put_id(out, sample->tid, 0));
		}
		put_char(out, ' ');
	}
	if (fields & FIELD_CPU) {
		put_char(out, '[');
		put_decimal(out, sample->cpu, 3, '0');
		put(out, "] ");
	}
	if (fields & FIELD_TIME)
		put_time(script, sample->time);
}

static void put_what(const struct script *script, const struct sample *sample)
{
	uint32_t fields = script->fields;
	struct printer *out = script->out;

	if (fields & FIELD_PERIOD) {
		put_decimal(out, sample->period, 10, ' ');
		put_char(out, ' ');
	}
	if (fields & FIELD_EVENT) {
		put_right(out, sample->event->name, script->name_width);
		put(out, ": ");
	}
	if (fields & FIELD_CONTEXT) {
		put_right(out, context_name(sample->context), strlen("softirq"));
		put_char(out, ' ');
	}
	if (fields & FIELD_TRANSACTION) {
		g_autoptr(GString) label = g_string_new(NULL);

		label_transaction(label, sample->transaction);
		put(out, label->str);
		put_char(out, ' ');
	}
	if (fields & FIELD_ADDR)
		put_hex(out, sample->address, ADDRESS_WIDTH);
	if (fields & FIELD_WEIGHT)
		put_decimal(out, sample->weight, 16, ' ');
}

static void put_symbol(struct printer *out, const struct place *place, bool with_offset)
{
	if (place->function == place->dso->whole) {
		put(out, "[unknown]");
		return;
	}
	put(out, place->function->name);
	if (with_offset) {
		put(out, "+0x");
		put_hex(out, place->offset - place->function->offset, 0);
	}
}

static void put_place(const struct script *script, uint64_t address, struct place *place)
{
	struct printer *out = script->out;

	put_hex(out, address, ADDRESS_WIDTH);
	if (script->fields & FIELD_SYM) {
		put_char(out, ' ');
		put_symbol(out, place, script->fields & FIELD_SYMOFF);
	}
	if (script->fields & FIELD_DSO) {
		put(out, " (");
		put(out, place->dso->long_name);
		put_char(out, ')');
	}
	if (script->fields & FIELD_SRCLINE && place_source_line(place)) {
		put(out, "\n  ");
		put(out, place_source_line(place));
	}
}

/* In a stack, perf gives offsets into files in place of addresses. */
static void put_stack(const struct script *script, const struct hit *hit)
{
	struct stack *stack = script->stack;

	stack_of_sample(hit->resolver, hit->thread, hit->sample, stack);
	put_char(script->out, '\n');
	for (const struct frame *frame = stack->frames; frame < stack->frames + stack->depth;
	     frame++) {
		put_char(script->out, '\t');
		put_place(script,
			  place_is_mapped(frame->place) ? frame->place->offset : frame->address,
			  frame->place);
		put_char(script->out, '\n');
	}
}

static void put_registers(struct printer *out, const struct registers *registers)
{
	uint64_t value;

	if (!registers->mask)
		return;
	put(out, " ABI:");
	put_decimal(out, registers->abi, 0, ' ');
	put_char(out, ' ');
	for (unsigned int number = 0; number < 64; number++) {
		const char *name;

		if (!registers_get(registers, number, &value))
			continue;
		name = register_name(number);
		put_padding(out, 5, strlen(name));
		while (*name)
			put_char(out, g_ascii_toupper(*name++));
		put(out, ":0x");
		put_hex(out, value, 0);
		put_char(out, ' ');
	}
}

static void put_branch_end(const struct script *script, const struct hit *hit, uint64_t address,
			   bool as_symbol)
{
	struct printer *out = script->out;

	if (as_symbol) {
		put_symbol(out, resolve_any(hit->resolver, hit->thread, address), true);
	} else {
		put(out, "0x");
		put_hex(out, address, 0);
	}
	if (script->fields & FIELD_DSO) {
		put_char(out, '(');
		put(out, resolve_any(hit->resolver, hit->thread, address)->dso->long_name);
		put_char(out, ')');
	}
	put_char(out, '/');
}

static void put_branches(const struct script *script, const struct hit *hit, bool as_symbols)
{
	static const char *const types[16] = { "",	 "COND",      "UNCOND",	  "IND",
					       "CALL",	 "IND_CALL",  "RET",	  "SYSCALL",
					       "SYSRET", "COND_CALL", "COND_RET", "ERET",
					       "IRQ",	 "SERROR",    "NO_TX",	  "" };
	struct printer *out = script->out;

	for (size_t i = 0; i < hit->sample->branch_count; i++) {
		const struct branch *branch = &hit->sample->branches[i];
		uint64_t flags = branch->flags;

		put_char(out, ' ');
		put_branch_end(script, hit, branch->from, as_symbols);
		put_branch_end(script, hit, branch->to, as_symbols);
		put(out, flags & BRANCH_PREDICTED    ? "P/" :
			 flags & BRANCH_MISPREDICTED ? "M/" :
						       "-/");
		put(out, flags & BRANCH_IN_TX ? "X/" : "-/");
		put(out, flags & BRANCH_ABORT ? "A/" : "-/");
		put_decimal(out, BRANCH_CYCLES(flags), 0, ' ');
		put_char(out, '/');
		put(out, types[BRANCH_TYPE(flags)]);
		put_char(out, ' ');
	}
}

static void change_event(struct script *script, const struct recorded_event *event)
{
	const struct description *description = script->description;

	script->event = event;
	script->fields = script_fields_of(script->settings, event);
	while (script->events_measured < description->events->len) {
		const char *name = description_event(description, script->events_measured++)->name;

		script->name_width = MAX(script->name_width, strlen(name));
	}
}

void script_print_sample(struct script *script, const struct hit *hit)
{
	const struct sample *sample = hit->sample;
	bool with_stack;

	if (sample->event != script->event)
		change_event(script, sample->event);
	with_stack = script->fields & FIELD_IP && event_has_stacks(sample->event) &&
		     !script->settings->hide_stacks;

	put_who_and_when(script, hit, with_stack);
	put_what(script, sample);
	if (with_stack) {
		put_stack(script, hit);
	} else if (script->fields & FIELD_IP) {
		put_char(script->out, ' ');
		put_place(script, sample->ip, hit->place);
	}
	if (script->fields & FIELD_IREGS)
		put_registers(script->out, &sample->interrupt_regs);
	if (script->fields & FIELD_UREGS)
		put_registers(script->out, &sample->user_regs);
	if (script->fields & (FIELD_BRSTACK | FIELD_BRSTACKSYM))
		put_branches(script, hit, !(script->fields & FIELD_BRSTACK));
	put_char(script->out, '\n');
}

static void print_mapping(FILE *out, const struct change *change, const char *name)
{
	const struct mapping *mapping = &change->mapping;

	fprintf(out,
		"PERF_RECORD_MMAP2 %d/%d: [%#" PRIx64 "(%#" PRIx64 ") @ %#" PRIx64
		" 00:00 0 0]: %c%c%c%c %s\n",
		(int32_t)mapping->pid, (int32_t)change->tid, mapping->start, mapping->length,
		mapping->offset, mapping->protection & PROT_READ ? 'r' : '-',
		mapping->protection & PROT_WRITE ? 'w' : '-',
		mapping->protection & PROT_EXEC ? 'x' : '-',
		mapping->flags & MAP_SHARED ? 's' : 'p', name);
}

static void print_task(FILE *out, const struct change *change, const char *name)
{
	int32_t pid = change->pid, tid = change->tid;

	if (change->kind == CHANGE_FORK || change->kind == CHANGE_EXIT)
		fprintf(out, "PERF_RECORD_%s(%d:%d):(%d:%d)\n",
			change->kind == CHANGE_FORK ? "FORK" : "EXIT", pid, tid,
			(int32_t)change->parent_pid, (int32_t)change->parent_tid);
	else
		fprintf(out, "PERF_RECORD_COMM%s: %s:%d/%d\n",
			change->kind == CHANGE_EXEC ? " exec" : "", name, pid, tid);
}

void script_print_change(const struct script *script, const struct change *change)
{
	GStringChunk *strings = script->description->strings;

	if (script->settings->show_mappings || script->settings->show_tasks)
		printer_flush(script->out);
	switch (change->kind) {
	case CHANGE_USER_MAPPING:
	case CHANGE_KERNEL_MAPPING:
		if (script->settings->show_mappings)
			print_mapping(script->out->file, change,
				      intern_printable(strings, change->mapping.name));
		break;
	case CHANGE_COMM:
	case CHANGE_EXEC:
	case CHANGE_FORK:
	case CHANGE_EXIT:
		if (script->settings->show_tasks)
			print_task(script->out->file, change,
				   intern_printable(strings, change->name ?: ""));
		break;
	default:
		break;
	}
}
