// SPDX-License-Identifier: GPL-2.0
#include <linux/hash.h>
#include <linux/kallsyms.h>
#include <linux/maple_tree.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "modules.h"
#include "sample.h"
#include "symbols.h"

#define SEEN_BITS  15
#define MAX_RECORD ALIGN(sizeof(struct pmusamp_symbol) + KSYM_SYMBOL_LEN, sizeof(u64))

struct symbols {
	u32 seen[1 << SEEN_BITS]; /* low halves of addresses: a quick look before the tree */
	struct maple_tree named;
	unsigned int generation;
	bool is_full; /* some address had to be passed over */
	size_t size;
	u8 records[SZ_32K] __aligned(8);
	char text[KSYM_SYMBOL_LEN];
};

static struct symbols *symbols;

bool symbols_are_visible(void)
{
	char text[2 * sizeof(void *) + 1];

	snprintf(text, sizeof(text), "%pK", &symbols);
	return text[strspn(text, "0")];
}

int symbols_alloc(const struct plan *plan)
{
	if (!plan->names_symbols)
		return 0;

	symbols = __vmalloc(sizeof(*symbols), GFP_KERNEL | __GFP_ZERO | __GFP_NOWARN);
	if (!symbols)
		return -ENOMEM;
	mt_init(&symbols->named);
	symbols->generation = modules_generation();
	return 0;
}

void symbols_free(void)
{
	if (symbols)
		mtree_destroy(&symbols->named);
	vfree(symbols);
	symbols = NULL;
}

static void add_record(u64 address)
{
	struct pmusamp_symbol *record = (void *)symbols->records + symbols->size;
	unsigned long offset, size;
	size_t name_size;
	char *numbers;

	/* "function+0xOFFSET/0xSIZE", and then " [module]" if it is in one. */
	sprint_symbol(symbols->text, address);
	numbers = strchr(symbols->text, '+');
	if (!numbers || sscanf(numbers, "+%lx/%lx", &offset, &size) != 2 || offset >= size)
		return;

	memset(record, 0, MAX_RECORD);
	name_size = 1 + sprintf(record->name, "%.*s%s", (int)(numbers - symbols->text),
				symbols->text, strchrnul(numbers, ' '));
	record->header.type = PMUSAMP_RECORD_EVENT_UPDATE;
	record->header.size = sizeof(*record) + ALIGN(name_size, sizeof(u64));
	record->kind = PMUSAMP_UPDATE_SYMBOL;
	record->event_id = RECORD_FIRST_EVENT;
	record->start = address - offset;
	record->size = size;
	symbols->size += record->header.size;

	/* If this fails, the function is merely named again. */
	mtree_store_range(&symbols->named, record->start, record->start + size - 1, xa_mk_value(1),
			  GFP_KERNEL | __GFP_NOWARN);
}

static noinline void name_address(u64 address, u32 *seen)
{
	if (!mtree_load(&symbols->named, address)) {
		if (symbols->size + MAX_RECORD > sizeof(symbols->records)) {
			symbols->is_full = true;
			return;
		}
		add_record(address);
	}
	*seen = address;
}

static __always_inline void visit(u64 address)
{
	u32 *seen;

	/* The marks in a call chain are beyond this range. */
	if (address - __START_KERNEL_map >= MODULES_END - __START_KERNEL_map)
		return;
	seen = &symbols->seen[hash_32(address, SEEN_BITS)];
	if (unlikely(*seen != (u32)address))
		name_address(address, seen);
}

static int flush(const struct recipient *to)
{
	int err = symbols->size ? message_send_records(to, PMUSAMP_A_RECORDS, symbols->records,
						       symbols->size) :
				  0;

	if (!err)
		symbols->size = 0;
	return err;
}

int symbols_send(const struct plan *plan, const struct recipient *to, const void *samples,
		 size_t size)
{
	unsigned int generation = modules_generation();
	const struct perf_event_header *sample;
	int err;

	if (generation != symbols->generation) {
		symbols->generation = generation;
		memset(symbols->seen, 0, sizeof(symbols->seen));
		mtree_destroy(&symbols->named);
	}

	for (sample = samples; (void *)sample < samples + size;) {
		symbols->is_full = false;
		sample_visit_addresses(plan, sample, visit);
		if (likely(!symbols->is_full)) {
			sample = (void *)sample + sample->size;
			continue;
		}
		err = flush(to);
		if (err)
			return err;
		cond_resched();
	}
	return flush(to);
}
