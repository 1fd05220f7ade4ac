// SPDX-License-Identifier: GPL-2.0
/* Source lines and call frames. Opening DWARF inflates it, so that waits until it is needed. */
#include "symbols/debug_info.h"

struct unit_range {
	uint64_t start;
	uint64_t end;
	Dwarf_Die unit;
};

struct debug_info {
	Dwarf_CFI *eh_frame;
	bool dwarf_tried;
	Dwarf *dwarf;
	GArray *unit_ranges;
};

void debug_info_free(struct debug_info *info)
{
	g_clear_pointer(&info->unit_ranges, g_array_unref);
	dwarf_cfi_end(info->eh_frame);
	dwarf_end(info->dwarf);
	g_free(info);
}

static struct debug_info *info_of(struct dso *dso)
{
	if (!dso->debug_info) {
		dso->debug_info = g_new0(struct debug_info, 1);
		dso->debug_info->eh_frame = dso->binary ? dwarf_getcfi_elf(dso->binary) : NULL;
	}
	return dso->debug_info;
}

static Dwarf *dwarf_of(struct dso *dso)
{
	struct debug_info *info = info_of(dso);
	Elf *elf = dso->debug ?: dso->binary;

	if (elf && !info->dwarf_tried)
		info->dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
	info->dwarf_tried = true;
	return info->dwarf;
}

static int compare_unit_ranges(const void *left, const void *right)
{
	const struct unit_range *a = left, *b = right;

	return COMPARE(a->start, b->start);
}

/* libdw's own index is .debug_aranges, which clang doesn't write. */
static GArray *index_units(Dwarf *dwarf)
{
	GArray *ranges = g_array_new(false, false, sizeof(struct unit_range));
	struct unit_range range;
	Dwarf_CU *unit = NULL;
	Dwarf_Addr base;

	while (!dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &range.unit, NULL)) {
		ptrdiff_t next = 0;

		while ((next = dwarf_ranges(&range.unit, next, &base, &range.start, &range.end)) >
		       0)
			if (range.start && range.start < range.end)
				g_array_append_val(ranges, range);
	}
	g_array_sort(ranges, compare_unit_ranges);
	return ranges;
}

static const char *find_source_line(struct place *place)
{
	struct dso *dso = place->dso;
	g_autofree char *text = NULL;
	struct unit_range *range;
	uint64_t address;
	const char *file;
	Dwarf_Line *line;
	int number;

	if (!dso_address(dso, place->offset, &address) || !dwarf_of(dso))
		return NULL;
	if (!dso->debug_info->unit_ranges)
		dso->debug_info->unit_ranges = index_units(dwarf_of(dso));
	range = find_floor(dso->debug_info->unit_ranges, address);
	if (!range || address >= range->end)
		return NULL;

	line = dwarf_getsrc_die(&range->unit, address);
	file = dwarf_linesrc(line, NULL, NULL);
	if (!file || dwarf_lineno(line, &number))
		return NULL;
	text = g_strdup_printf("%s:%d", basename(file), number);
	return intern_printable(dso->catalog->strings, text);
}

const char *place_source_line(struct place *place)
{
	if (!place->source_line)
		place->source_line = find_source_line(place) ?: "";
	return *place->source_line ? place->source_line : NULL;
}

Dwarf_Frame *place_frame(struct place *place)
{
	struct dso *dso = place->dso;
	uint64_t address;

	if (!place->frame_known && dso_address(dso, place->offset, &address) &&
	    dwarf_cfi_addrframe(info_of(dso)->eh_frame, address, &place->frame))
		dwarf_cfi_addrframe(dwarf_getcfi(dwarf_of(dso)), address, &place->frame);
	place->frame_known = true;
	return place->frame;
}
