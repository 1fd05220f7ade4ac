// SPDX-License-Identifier: GPL-2.0
/* Each view's figures, for a recording small enough to work out by hand. */
#include "forgery.h"

#define MAIN  (KERNEL_TEXT + 0x100)
#define SEND  (KERNEL_TEXT + 0x200)
#define POLL  (KERNEL_TEXT + 0x300)
#define COPY  (KERNEL_TEXT + 0x400)
#define CALL  (MAIN + 8)
#define TX    PERF_TXN_TRANSACTION
#define TIMED (5 * NSEC_PER_SEC)

static void forge_workload(bool with_contexts)
{
	forge_begin(with_contexts);
	forge_symbol("main", MAIN, 0x100);
	forge_symbol("send", SEND, 0x100);
	forge_symbol("poll", POLL, 0x100);
	forge_symbol("copy [net]", COPY, 0x100);
	record_put_comm(&forgery, 200, 200, "other", 0);

	forge_sample(.time = 1, .period = 50, .stack = { COPY, SEND, MAIN }, .di = 64,
		     .branches = { { CALL, SEND, BRANCH_PREDICTED },
				   { CALL, POLL, BRANCH_PREDICTED } });
	forge_sample(.time = 2, .period = 25, .stack = { COPY + 1, POLL, SEND, MAIN }, .di = 8,
		     .context = PMUSAMP_CONTEXT_SOFTIRQ, .cpu = 1,
		     .branches = { { CALL, SEND, BRANCH_MISPREDICTED },
				   { CALL, SEND, BRANCH_PREDICTED } });
	forge_sample(.time = 3, .period = 15, .stack = { SEND + 4, SEND, MAIN }, .weight = 2,
		     .transaction = TX | PERF_TXN_SYNC | 0x11ULL << PERF_TXN_ABORT_SHIFT);
	forge_sample(.time = TIMED, .period = 10, .pid = 200, .stack = { MAIN }, .weight = 9,
		     .context = PMUSAMP_CONTEXT_HARDIRQ,
		     .transaction = TX | PERF_TXN_ASYNC | PERF_TXN_CONFLICT);
}

static int forge_with_contexts(void **state)
{
	forge_workload(true);
	return 0;
}

static void the_overview_splits_by_context_and_shows_what_was_recorded(void **state)
{
	report("");
	assert_contains(output, "Duration 5.000 s, 4 samples, 0 lost");
	assert_contains(output, "Contexts: task 65.00%, softirq 25.00%, hardirq 10.00%\n");
	assert_contains(output, "\n75.00% 50.00% 25.00% 0.00% app [net] [k] copy\n");
	assert_contains(output, "# Branches and their targets");
	assert_contains(output, "# Aborted transactions");
}

static void rows_follow_the_keys_and_limits(void **state)
{
	assert_contains(report("-n -s context,cpu"),
			"\n65.00% 2 task 000\n25.00% 1 softirq 001\n10.00% 1 hardirq 000\n");
	assert_true(g_str_has_suffix(report("-s context --percent-limit 25"), "25.00% softirq\n"));
	assert_contains(report("-s context --top 1"), "65.00% task\n# ... and 2 more");
	assert_contains(report("-s context,symbol_to,mispredict"), "\n25.00% softirq [k] send Y\n");
}

static void children_count_recursion_once(void **state)
{
	assert_contains(report("--children -s sym"),
			"\n100.00% 10.00% 65.00% 25.00% 10.00% [k] main\n"
			"90.00% 15.00% 65.00% 25.00% 0.00% [k] send\n");
}

static void graphs_run_either_way_and_obey_the_threshold(void **state)
{
	assert_contains(report("-g --no-children -S copy -s sym"),
			"---copy\n|\n|--66.67%--send\n| main\n|\n--33.33%--poll\nsend\nmain\n");
	assert_contains(report("-g graph,30,caller -s sym"),
			"[k] main\n|\n---main\n|\n--90.00%--send\n|\n--50.00%--copy\n\n");
	assert_contains(report("-g fractal -s sym"), "|--55.56%--copy\n");
	assert_contains(report("-g folded,caller --no-children -s sym"),
			"[k] copy\n50.00% main;send;copy\n25.00% main;send;poll;copy\n");
}

static void each_filter_keeps_its_samples(void **state)
{
	static const char *const kept[][2] = {
		{ "--context softirq,hardirq", "25 \n10 \n" },
		{ "--comms app2,other", "10 \n" },
		{ "--pid 200", "10 \n" },
		{ "--tid 100 -C 1-2", "25 \n" },
		{ "--dsos [net]", "50 \n25 \n" },
		{ "--symbols send", "15 \n" },
		{ "--time 0.000000002,4.9", "25 \n15 \n" },
		{ "--time 5,", "10 \n" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(kept); i++) {
		g_autofree char *arguments = g_strconcat("--script -F period ", kept[i][0], NULL);

		assert_string_equal(report(arguments), kept[i][1]);
	}
}

static void zero_selects_the_idle_tasks(void **state)
{
	forge_begin(true);
	forge_sample(.time = 1, .period = 7, .stack = { MAIN }, .is_idle = true);
	forge_sample(.time = 2, .period = 9, .stack = { MAIN });
	assert_string_equal(report("--script -F period --pid 0"), "7 \n");
	assert_string_equal(report("--script -F period --tid 0"), "7 \n");
}

static void branches_registers_and_aborts_have_their_shares(void **state)
{
	assert_contains(report("--branches"),
			"\n100.00% main+0x8 75.00% 3 33.33% send\n25.00% 1 0.00% poll\n");
	assert_contains(report("--regs di"),
			"\n75.00% [k] copy di 2 66.67% 1 0x40\n33.33% 1 0x8\n");
	assert_contains(report("--transactions"), "\n60.00% 15 25.00% 30 explicit 0x11 send+0x4\n"
						  "40.00% 10 75.00% 90 conflict main\n");
	assert_string_equal(report("--script -F context,transaction -S send"),
			    "task tx,sync,code=0x11 \n");
}

static void folded_stacks_begin_with_the_keys(void **state)
{
	assert_string_equal(report("--format folded -s context,comm -S copy"),
			    "task;app;main;send;copy 50\nsoftirq;app;main;send;poll;copy 25\n");
	assert_string_equal(report("--format folded -n --pid 200"), "other;main 1\n");
}

static void what_a_file_lacks_is_said(void **state)
{
	forge_workload(false);
	assert_contains(report(""), "Contexts: not in this file");
	assert_null(strstr(output, "task"));
	assert_contains(refusal_of("--context task"), "only pmurec records");
	assert_contains(refusal_of("--script -F context"),
			"no 'context' field; record with pmurec");
	assert_contains(refusal_of("--script -F uregs"), "record with --user-regs");
	assert_contains(refusal_of("-s context"), "only pmurec records");
	assert_contains(refusal_of("--regs si --regs di"), "lacks the register 'si'");
	assert_contains(refusal_of("--regs si"), "lacks the register 'si'");
	assert_contains(refusal_of("--event cyclez"), "this recording has: cycles");
}

#define TEST(name) cmocka_unit_test_setup(name, forge_with_contexts)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(the_overview_splits_by_context_and_shows_what_was_recorded),
		TEST(rows_follow_the_keys_and_limits),
		TEST(children_count_recursion_once),
		TEST(graphs_run_either_way_and_obey_the_threshold),
		TEST(each_filter_keeps_its_samples),
		TEST(zero_selects_the_idle_tasks),
		TEST(branches_registers_and_aborts_have_their_shares),
		TEST(folded_stacks_begin_with_the_keys),
		TEST(what_a_file_lacks_is_said),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
