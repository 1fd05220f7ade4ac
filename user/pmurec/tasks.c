// SPDX-License-Identifier: GPL-2.0
/* What /proc knows about the tasks that ran before the module began to watch. */
#include "pmurec/tasks.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "pmurec/maps.h"
#include "util/proc.h"

#define FLUSH_SIZE 65536

/* The links of a task directory: itself, its parent, and one for each thread. */
#define SINGLE_THREAD_LINKS 3

struct scan {
	const struct description *to;
	uint32_t protection; /* that a mapping needs, to be described */
	uint64_t began_ns;   /* by CLOCK_REALTIME */
	struct buffer records;
	struct buffer text;
	int write_errno;
};

static void flush_records(struct scan *scan, size_t threshold)
{
	if (scan->write_errno)
		scan->records.size = 0;
	else if (scan->records.size >= threshold && writer_flush(scan->to->writer, &scan->records))
		scan->write_errno = errno;
}

/* Returns whether the thread has any mappings. */
static bool describe_mappings(struct scan *scan, uint32_t pid, uint32_t tid)
{
	char *rest = read_task_file(&scan->text, tid, "maps");
	struct mapping mapping = { .pid = pid, .time = scan->to->time };
	bool found = rest;

	while (maps_next(&rest, scan->protection, &mapping)) {
		build_ids_identify(scan->to->build_ids, &mapping, scan->began_ns);
		record_put_mapping(&scan->records, &mapping);
		flush_records(scan, FLUSH_SIZE);
	}
	return found;
}

static void describe_name(struct scan *scan, uint32_t pid, uint32_t tid)
{
	char *name = read_task_file(&scan->text, tid, "comm");

	if (!name)
		return;
	name[scan->text.size - 1] = '\0';
	record_put_comm(&scan->records, pid, tid, name, scan->to->time);
	flush_records(scan, FLUSH_SIZE);
}

static void describe_process(struct scan *scan, uint32_t pid)
{
	char path[PROC_PATH_MAX];
	struct stat status;
	DIR *threads;
	uint32_t tid;
	bool mapped;

	describe_name(scan, pid, pid);
	mapped = describe_mappings(scan, pid, pid);

	snprintf(path, sizeof(path), "/proc/%u/task", pid);
	if (stat(path, &status) || status.st_nlink <= SINGLE_THREAD_LINKS)
		return;
	threads = opendir(path);
	if (!threads)
		return;
	while ((tid = next_task(threads))) {
		if (tid == pid)
			continue;
		describe_name(scan, pid, tid);
		/* A first thread that has exited shows no mappings. */
		if (!mapped)
			mapped = describe_mappings(scan, pid, tid);
	}
	closedir(threads);
}

/* /proc lists only processes, but opens the directory of any thread. */
static uint32_t process_of(struct scan *scan, uint32_t tid)
{
	const char *status = read_task_file(&scan->text, tid, "status");

	return status ? status_field(status, "\nTgid:") : tid;
}

static struct scan begin_scan(const struct description *to, const struct request *request)
{
	return (struct scan){
		.to = to,
		.protection = request->flags & PMUSAMP_START_DATA_MAPS ? PROT_NONE : PROT_EXEC,
		.began_ns = clock_ns(CLOCK_REALTIME),
	};
}

static int end_scan(struct scan *scan)
{
	flush_records(scan, 0);
	buffer_free(&scan->records);
	buffer_free(&scan->text);
	errno = scan->write_errno;
	return errno ? -1 : 0;
}

int tasks_describe_all(const struct description *to, const struct request *request)
{
	struct scan scan = begin_scan(to, request);
	DIR *processes = opendir("/proc");
	uint32_t pid;

	if (!processes)
		return 0;
	while (!scan.write_errno && (pid = next_task(processes)))
		describe_process(&scan, pid);
	closedir(processes);
	return end_scan(&scan);
}

struct target {
	uint32_t pid;
	uint32_t tid; /* 0 for all its threads */
};

static int compare_targets(const void *left, const void *right)
{
	const struct target *a = left, *b = right;

	return COMPARE(a->pid, b->pid) ?: COMPARE(a->tid, b->tid);
}

static void add_targets(struct scan *scan, const struct pid_list *ids, bool whole_process,
			struct buffer *targets)
{
	for (size_t i = 0; i < ids->count; i++) {
		struct target target = { process_of(scan, ids->pids[i]),
					 whole_process ? 0 : ids->pids[i] };

		buffer_put(targets, &target, sizeof(target));
	}
}

/* Thousands of the ids may be of one process, which is described only once. */
int tasks_describe_targets(const struct description *to, const struct request *request)
{
	struct scan scan = begin_scan(to, request);
	size_t count = request->pids.count + request->tids.count;
	struct buffer list = {};
	struct target *targets;
	uint32_t mapped = 0;

	add_targets(&scan, &request->pids, true, &list);
	add_targets(&scan, &request->tids, false, &list);
	if (!list.data)
		return end_scan(&scan);
	targets = (struct target *)list.data;
	qsort(targets, count, sizeof(*targets), compare_targets);

	for (size_t i = 0; i < count; i++) {
		uint32_t pid = targets[i].pid, tid = targets[i].tid;

		if (tid) {
			describe_name(&scan, pid, tid);
			if (pid != mapped && describe_mappings(&scan, pid, tid))
				mapped = pid;
		} else if (pid != mapped) {
			describe_process(&scan, pid);
			mapped = pid;
		}
	}
	buffer_free(&list);
	return end_scan(&scan);
}
