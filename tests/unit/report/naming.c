// SPDX-License-Identifier: GPL-2.0
/* From addresses to names. */
#include <inttypes.h>
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "forgery.h"
#include "perfdata/running_kernel.h"
#include "symbols/ranges.h"

#define ADDRESSES   64
#define MODULE_TEXT 0xffffffffc0000000
#define NAMES	    "--script -G -F ip,sym,symoff,dso"

static char *directory;

static int make_directory(void **state)
{
	g_autofree char *tmp = NULL;

	directory = g_dir_make_tmp(NULL, NULL);
	tmp = g_build_filename(directory, "tmp", NULL);
	return g_mkdir_with_parents(tmp, 0700) ?: chdir(directory);
}

static int remove_directory(void **state)
{
	return rmdir("tmp") ?: rmdir(directory);
}

static void ranges_act_as_if_each_address_were_set_alone(void **state)
{
	uint64_t offsets[ADDRESSES] = {};
	struct ranges *ranges = ranges_new();

	for (int i = 0; i < 500; i++) {
		struct range range = { random_below(ADDRESSES), random_below(ADDRESSES),
				       .offset = 1000 * (i + 1) };
		struct ranges *parent = ranges_share(ranges);
		const struct range *found;

		ranges_put(&ranges, &range);
		for (uint64_t at = 0; at < ADDRESSES; at++) {
			found = ranges_find(parent, at);
			assert_int_equal(found ? found->offset + at - found->start : 0,
					 offsets[at]);
			if (at >= range.start && at < range.end)
				offsets[at] = range.offset + at - range.start;
		}
		ranges_release(parent);
	}
	ranges_release(ranges);
}

static void a_newer_kernel_symbol_replaces_those_it_overlaps(void **state)
{
	forge_begin(true);
	forge_symbol("first [one]", MODULE_TEXT, 0x100);
	forge_sample(.stack = { MODULE_TEXT + 0x20 });
	forge_symbol("second [two]", MODULE_TEXT + 0x10, 0x100);
	forge_sample(.stack = { MODULE_TEXT + 0x20 });
	forge_sample(.stack = { MODULE_TEXT + 0x200 });
	forge_symbol("third [two]", MODULE_TEXT + 0x18, 0x10);
	forge_sample(.stack = { MODULE_TEXT + 0x20 });
	forge_sample(.stack = { MODULE_TEXT + 0x30 });
	assert_string_equal(report(NAMES), "ffffffffc0000020 first+0x20 ([one])\n"
					   "ffffffffc0000020 second+0x10 ([two])\n"
					   "ffffffffc0000200 [unknown] ([unknown])\n"
					   "ffffffffc0000020 third+0x8 ([two])\n"
					   "ffffffffc0000030 second+0x20 ([two])\n");
}

static void replacing_one_kernel_symbol_splits_no_others_row(void **state)
{
	forge_begin(true);
	forge_symbol("steady", KERNEL_TEXT, 0x100);
	forge_symbol("bpf_prog_old", MODULE_TEXT, 0x100);
	forge_sample(.stack = { KERNEL_TEXT + 1 });
	forge_symbol("bpf_prog_new", MODULE_TEXT, 0x100);
	forge_sample(.stack = { KERNEL_TEXT + 2 });
	assert_contains(report("-s sym"), "\n100.00% 100.00% 0.00% 0.00% [k] steady\n");
}

static void forge_exec(const char *program, uint64_t start)
{
	const uint32_t comm[] = { PROCESS, PROCESS, 'a', 0, PROCESS, PROCESS, 0, 0, 0, 0, 1, 0 };

	forge_record(PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC, comm, sizeof(comm));
	forge_mapping((struct mapping){ .start = start, .length = 0x1000, .name = program });
}

static void mappings_outlast_one_exec_but_do_not_pile_up(void **state)
{
	forge_begin(true);
	forge_exec("/first", 0x1000);
	forge_exec("/second", 0x2000);
	forge_sample(.stack = { 0x1000 });
	forge_mapping((struct mapping){ .start = 0x1000, .length = 1, .name = "/library" });
	forge_sample(.stack = { 0x1000 });
	forge_exec("/third", 0x3000);
	forge_sample(.stack = { 0x1001 });
	assert_string_equal(report("--script -G -F ip,dso"),
			    "1000 (/first)\n1000 (/library)\n1001 ([unknown])\n");
}

static void cxx_and_rust_names_are_demangled(void **state)
{
	static const char *const names[] = { "_ZN5outer5innerIiE3runEv",
					     "_ZN4core3fmt5write17h0123456789abcdefE",
					     "_RNvNtCs1234_5crate6module8function" };

	forge_begin(true);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		forge_symbol(names[i], KERNEL_TEXT + i, 1);
		forge_sample(.stack = { KERNEL_TEXT + i });
	}
	assert_string_equal(report("--format folded"), "app;outer::inner<int>::run 1\n"
						       "app;core::fmt::write 1\n"
						       "app;crate::module::function 1\n");
}

static void forge_moved_kernel(void)
{
	forge_begin(false);
	forge_mapping((struct mapping){ KERNEL_PID,
					KERNEL_TEXT + 0x200000,
					0x100000,
					KERNEL_TEXT + 0x200000,
					{ .size = 20, .bytes = "another build" },
					.name = "[kernel.kallsyms]_text" });
	forge_sample(.stack = { KERNEL_TEXT + 0x200123 });
}

static void kallsyms_of_another_boot_are_moved_into_place(void **state)
{
	forge_moved_kernel();
	g_file_set_contents("kallsyms", "ffffffff81000000 T _text\nffffffff81000100 t wanted\n", -1,
			    NULL);
	assert_string_equal(report(NAMES " --kallsyms kallsyms"),
			    "ffffffff81200123 wanted+0x23 ([kernel.kallsyms])\n");
	unlink("kallsyms");
}

static void a_module_mapped_again_in_its_place_keeps_its_rows(void **state)
{
	forge_begin(false);
	for (int i = 0; i < 2; i++) {
		forge_mapping((struct mapping){ KERNEL_PID, MODULE_TEXT, 0x1000, .name = "[net]" });
		forge_sample(.stack = { MODULE_TEXT + 8 });
	}
	g_file_set_contents("kallsyms", "ffffffffc0000000 t receive\t[net]\n", -1, NULL);
	assert_contains(report("-s sym --kallsyms kallsyms"), "\n100.00% [k] receive\n");
	unlink("kallsyms");
}

/* Functions, data and aliases at random, with the line ends that Windows leaves. */
static void kallsyms_name_each_address_as_a_plain_scan_would(void **state)
{
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GString) expected = g_string_new(NULL);
	uint64_t address = KERNEL_TEXT;

	forge_begin(false);
	forge_mapping((struct mapping){ KERNEL_PID, KERNEL_TEXT, 0x100000, KERNEL_TEXT,
					.name = "[kernel.kallsyms]_text" });
	g_string_append_printf(text, "%" PRIx64 " T _text\r\n", address);
	for (int line = 0; line < 3000;) {
		uint64_t address_of_sample;
		int function = -1;

		address += 16;
		for (int aliases = 1 + random_below(4); aliases--; line++) {
			char type = "tTWdr"[random_below(5)];

			g_string_append_printf(text, "%" PRIx64 " %c f%d\r\n", address, type, line);
			function = strchr("tTW", type) ? line : function;
		}
		address_of_sample = address + random_below(16);
		forge_sample(.stack = { address_of_sample });
		g_string_append_printf(expected, "%" PRIx64 " ", address_of_sample);
		if (function < 0)
			g_string_append(expected, "[unknown]\n");
		else
			g_string_append_printf(expected, "f%d\n", function);
	}
	g_string_append(text, "ffffffffc0000000 t receive\t[net]\r\n");
	g_file_set_contents("kallsyms", text->str, -1, NULL);
	assert_string_equal(report("--script -G -F ip,sym --kallsyms kallsyms"), expected->str);
	unlink("kallsyms");
}

static void another_kernel_never_gets_this_ones_names(void **state)
{
	forge_moved_kernel();
	assert_string_equal(report(NAMES), "ffffffff81200123 [unknown] ([kernel.kallsyms])\n");
}

static void jit_maps_are_read_as_runtimes_write_them(void **state)
{
	forge_begin(true);
	forge_mapping((struct mapping){ .start = 0x1000, .length = 0x1000, .name = "//anon" });
	for (uint64_t address = 0x1004; address < 0x1400; address += 0x100)
		forge_sample(.stack = { address });
	g_file_set_contents(
		"tmp/perf-100.map",
		"\xef\xbb\xbf"
		"1000 10 LazyCompile:*f app.js:1\r\n"
		"\nnonsense\n1102 4 old\n0x1100\t0x10\tnew\n1300 4 too_short\n1200 A last",
		-1, NULL);
	assert_string_equal(report("--format folded --symfs ."), "app;LazyCompile:*f app.js:1 1\n"
								 "app;new 1\napp;last 1\n"
								 "app;[perf-100.map] 1\n");
	unlink("tmp/perf-100.map");
}

/* This test program is a position-independent one, mapped from its first byte. */
static void forge_own_code(struct build_id id)
{
	const ElfW(Phdr) *segment = (const ElfW(Phdr) *)getauxval(AT_PHDR);
	uint64_t base = (uintptr_t)segment - segment->p_vaddr;

	while (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
		segment++;
	forge_begin(true);
	forge_mapping((struct mapping){ PROCESS, base + segment->p_vaddr, segment->p_memsz,
					segment->p_offset, id, .name = "/proc/self/exe" });
	forge_sample(.stack = { (uintptr_t)make_directory + 1 });
}

static void a_binary_gives_names_and_lines_unless_it_has_changed(void **state)
{
	forge_own_code((struct build_id){});
	assert_contains(report("-s sym,srcline"), "[.] make_directory naming.c:");
	forge_own_code((struct build_id){ .size = 20, .bytes = "another build" });
	assert_contains(report("-s sym,srcline"), "[.] [exe] [exe]+0x");
}

static void the_vdso_comes_from_the_recording_alone(void **state)
{
	size_t size;
	const void *image = own_vdso(&size);

	for (int stored = 0; stored <= 1; stored++) {
		forge_begin(true);
		if (stored)
			record_put_update(&forgery, PERFDATA_UPDATE_VDSO, 1, image, size);
		forge_mapping(
			(struct mapping){ .start = 1ULL << 40, .length = size, .name = "[vdso]" });
		for (size_t offset = 0; offset < size; offset += 4)
			forge_sample(.stack = { (1ULL << 40) + offset });
		assert_int_equal(!!strstr(report("--format folded"), "clock_gettime"), stored);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(ranges_act_as_if_each_address_were_set_alone),
		cmocka_unit_test(a_newer_kernel_symbol_replaces_those_it_overlaps),
		cmocka_unit_test(replacing_one_kernel_symbol_splits_no_others_row),
		cmocka_unit_test(mappings_outlast_one_exec_but_do_not_pile_up),
		cmocka_unit_test(cxx_and_rust_names_are_demangled),
		cmocka_unit_test(kallsyms_of_another_boot_are_moved_into_place),
		cmocka_unit_test(a_module_mapped_again_in_its_place_keeps_its_rows),
		cmocka_unit_test(kallsyms_name_each_address_as_a_plain_scan_would),
		cmocka_unit_test(another_kernel_never_gets_this_ones_names),
		cmocka_unit_test(jit_maps_are_read_as_runtimes_write_them),
		cmocka_unit_test(a_binary_gives_names_and_lines_unless_it_has_changed),
		cmocka_unit_test(the_vdso_comes_from_the_recording_alone),
	};

	return cmocka_run_group_tests(tests, make_directory, remove_directory);
}
