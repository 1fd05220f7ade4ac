// SPDX-License-Identifier: GPL-2.0
/* What /proc knows about the tasks that ran before the module began to watch. */
#include "pmurec/tasks.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "perfdata/records.h"

#define FLUSH_SIZE 65536

/* The links of a task directory: itself, its parent, and one for each thread. */
#define SINGLE_THREAD_LINKS 3

struct scan {
	struct writer *writer;
	bool data_maps;
	struct buffer records;
	struct buffer text;
	int write_errno;
};

/* /proc lists only processes, but opens the directory of any thread. */
static void flush_records(struct scan *scan, size_t threshold)
{
	if (scan->write_errno)
		scan->records.size = 0;
	else if (scan->records.size >= threshold && writer_flush(scan->writer, &scan->records))
		scan->write_errno = errno;
}

/* A line of maps: START-END rwxp OFFSET MAJOR:MINOR INODE NAME */
static void describe_mapping(struct scan *scan, uint32_t pid, char *line)
{
	struct mapping mapping = { .pid = pid };
	char *at = strchr(line, ' ');

	if (!at || (at[3] != 'x' && !scan->data_maps))
		return;
	mapping.protection = (at[1] == 'r' ? PROT_READ : 0) | (at[2] == 'w' ? PROT_WRITE : 0) |
			     (at[3] == 'x' ? PROT_EXEC : 0);
	mapping.flags = at[4] == 's' ? MAP_SHARED : MAP_PRIVATE;
	mapping.start = strtoull(line, &line, 16);
	mapping.length = strtoull(line + 1, NULL, 16) - mapping.start;
	mapping.offset = strtoull(at + 5, &at, 16);
	mapping.major = strtoul(at, &at, 16);
	mapping.minor = strtoul(at + 1, &at, 16);
	mapping.inode = strtoull(at, &at, 10);
	at += strspn(at, " ");
	mapping.name = *at ? at : "//anon";

	record_put_mapping(&scan->records, &mapping);
	flush_records(scan, FLUSH_SIZE);
}

/* Returns whether the thread has any mappings. */
static bool describe_mappings(struct scan *scan, uint32_t pid, uint32_t tid)
{
	char *rest = read_task_file(&scan->text, tid, "maps");
	bool found = rest;

	while (rest)
		describe_mapping(scan, pid, strsep(&rest, "\n"));
	return found;
}

static void describe_name(struct scan *scan, uint32_t pid, uint32_t tid)
{
	char *name = read_task_file(&scan->text, tid, "comm");

	if (!name)
		return;
	name[scan->text.size - 1] = '\0';
	record_put_comm(&scan->records, pid, tid, name);
	flush_records(scan, FLUSH_SIZE);
}

/* The next numeric name in the directory, or 0. */
static uint32_t next_task(DIR *directory)
{
	const struct dirent *entry;
	uint64_t id;

	while ((entry = readdir(directory)))
		if (parse_digits(word_of(entry->d_name), 10, &id))
			return id;
	return 0;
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

static uint32_t process_of(struct scan *scan, uint32_t tid)
{
	const char *status = read_task_file(&scan->text, tid, "status");

	return status ? status_field(status, "\nTgid:") : tid;
}

static struct scan begin_scan(struct writer *writer, const struct request *request)
{
	return (struct scan){ .writer = writer,
			      .data_maps = request->flags & PMUSAMP_START_DATA_MAPS };
}

static int end_scan(struct scan *scan)
{
	flush_records(scan, 0);
	buffer_free(&scan->records);
	buffer_free(&scan->text);
	errno = scan->write_errno;
	return errno ? -1 : 0;
}

int tasks_describe_all(struct writer *writer, const struct request *request)
{
	struct scan scan = begin_scan(writer, request);
	DIR *processes = opendir("/proc");
	uint32_t pid;

	if (!processes)
		return 0;
	while (!scan.write_errno && (pid = next_task(processes)))
		describe_process(&scan, pid);
	closedir(processes);
	return end_scan(&scan);
}

int tasks_describe_targets(struct writer *writer, const struct request *request)
{
	struct scan scan = begin_scan(writer, request);
	uint32_t previous = 0;

	for (size_t i = 0; i < request->pids.count; i++)
		describe_process(&scan, process_of(&scan, request->pids.pids[i]));

	for (size_t i = 0; i < request->tids.count; i++) {
		uint32_t tid = request->tids.pids[i];
		uint32_t pid = process_of(&scan, tid);

		describe_name(&scan, pid, tid);
		if (pid != previous)
			describe_mappings(&scan, pid, tid);
		previous = pid;
	}
	return end_scan(&scan);
}

int tasks_of_user(uid_t uid, struct pid_list *list, struct error *error)
{
	DIR *processes = tasks_visible() ? opendir("/proc") : NULL;
	struct buffer text = {};
	uint32_t pid;

	if (!processes)
		return fail(error, "-u needs the /proc of this pid namespace.");

	/* The directory's owner would not do: it is root for a process that cannot be dumped. */
	while ((pid = next_task(processes))) {
		const char *status = read_task_file(&text, pid, "status");

		if (!status || status_field(status, "\nUid:") != uid)
			continue;
		if (list->count == PMUSAMP_MAX_TARGETS)
			break;
		list->pids[list->count++] = pid;
	}
	closedir(processes);
	buffer_free(&text);

	if (pid)
		return fail(error, "user %u has over %d processes, the limit of -u; use -a or -G.",
			    uid, PMUSAMP_MAX_TARGETS);
	return list->count ? 0 : fail(error, "user %u has no process to record.", uid);
}

bool tasks_drop_missing(struct pid_list *list)
{
	size_t before = list->count;

	list->count = 0;
	for (size_t i = 0; i < before; i++)
		if (!kill(list->pids[i], 0) || errno != ESRCH)
			list->pids[list->count++] = list->pids[i];
	return list->count && list->count < before;
}
