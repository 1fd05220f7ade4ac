/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The generic netlink interface of pmusamp.ko.
 *
 * Every command needs CAP_PERFMON or CAP_SYS_ADMIN in the initial user namespace (-EPERM): of the
 * sender and, if it gave no address, also of whoever opened the socket. Unknown attributes and
 * bits are refused.
 * A refusal carries an extended ack: a sentence for the user and, where one event is the
 * cause, the offset of its PMUSAMP_A_EVENT.
 *
 * One recording runs at a time. It belongs to the socket that started it, which alone can
 * control it and alone receives its messages, and it ends when that socket closes:
 *
 *	START, (describe the tasks that already run), ENABLE, ..., STOP, ..., END, close
 *
 * Commands
 * --------
 * PMUSAMP_CMD_INFO replies with what this machine can do:
 *	PMUSAMP_A_PMU_NAME		string, absent without PMUSAMP_F_COUNTERS
 *	PMUSAMP_A_PMU_MISSING		string: why PMUSAMP_F_COUNTERS is clear, if it is
 *	PMUSAMP_A_FEATURES		u32, PMUSAMP_F_*
 *	PMUSAMP_A_GENERAL_COUNTERS	u32
 *	PMUSAMP_A_FIXED_COUNTERS	u32
 *	PMUSAMP_A_BRANCH_DEPTH		u32
 *	PMUSAMP_A_MODULES		struct pmusamp_module[]: the code of the first
 *					PMUSAMP_MAX_MODULES, unless kernel addresses are hidden
 *
 * PMUSAMP_CMD_START claims the PMU and begins to collect side-band records. It takes no sample
 * and sends nothing yet, so its acknowledgement is the next message on the socket.
 *	PMUSAMP_A_EVENT		nested PMUSAMP_EVENT_A_*, 1 to PMUSAMP_MAX_EVENTS times
 *	PMUSAMP_A_FLAGS		u32, PMUSAMP_START_*
 *	PMUSAMP_A_CPUS		bitmap in u32 words, CPU 0 lowest; default: all, also those that
 *				come online later
 *	PMUSAMP_A_PIDS		u32[]: sample every thread of these processes
 *	PMUSAMP_A_TIDS		u32[]: sample these threads. With neither, sample everything.
 *				Both are in the sender's pid namespace, as are all records.
 *	PMUSAMP_A_RING_PAGES	u32, a power of two: each CPU's ring of samples; default 128
 *	PMUSAMP_A_MAX_STACK	u32: frames in a call chain; default 127
 *	PMUSAMP_A_CLOCK		u32: the clock of all records: CLOCK_MONOTONIC (the default),
 *				CLOCK_MONOTONIC_RAW, CLOCK_REALTIME, CLOCK_BOOTTIME or CLOCK_TAI
 *   Errors:
 *	-EALREADY	another recording is running
 *	-EBUSY		perf or the NMI watchdog holds the PMU
 *	-EACCES		kernel lockdown forbids what was asked for
 *	-EOPNOTSUPP	this machine lacks what an event needs
 *	-ENOSPC		the events do not fit on the counters
 *	-ESRCH		one of the pids or tids does not exist
 *	-EINVAL, -ERANGE, -E2BIG, -ENOMEM
 *
 * PMUSAMP_CMD_ENABLE starts or resumes sampling, and PMUSAMP_CMD_DISABLE pauses it. Either
 * starts the stream of messages below.
 *
 * PMUSAMP_CMD_STOP stops sampling and has given the PMU back when it returns. The stream goes
 * on until the rings are empty.
 *
 * These three fail with -ENOENT unless this socket has a recording. Send them without NLM_F_ACK: the
 * stream may have filled the socket, and netlink would drop the acknowledgement.
 *
 * With PMUSAMP_START_COUNT the events are counted instead of sampled, and there is no stream.
 * PMUSAMP_CMD_READ, before or after STOP, replies with the counts since START:
 *	PMUSAMP_A_COUNTS	struct pmusamp_count[], one for each event, summed over the CPUs
 *
 * The stream
 * ----------
 * One message a datagram, of at most PMUSAMP_MAX_MESSAGE bytes, with sequence number 0. The
 * module waits while the socket is full, so records are lost only in the rings, and counted.
 * Nothing waits in a ring for more than PMUSAMP_FLUSH_MS while the socket has room. A file
 * mapped under another root than the recorder's is reported at once, as it can be found only
 * while its process lives.
 *
 * PMUSAMP_CMD_DATA
 *	PMUSAMP_A_RECORDS	whole perf.data records; or
 *	PMUSAMP_A_SIDEBAND	the same, with no sample among them. Every COMM, FORK, EXIT,
 *				MMAP and MMAP2 comes this way.
 *
 * PMUSAMP_CMD_STATS gives the counts since START: every PMUSAMP_FLUSH_MS summed over all CPUs
 * (and, being read on the fly, not adding up exactly), and after the last DATA once for each
 * CPU, exactly.
 *	PMUSAMP_A_CPU		u32, absent from a sum
 *	PMUSAMP_A_TALLIES	struct pmusamp_tally[], one for each event
 *	PMUSAMP_A_HEALTH	struct pmusamp_health
 *
 * PMUSAMP_CMD_END is the last message.
 *
 * Records
 * -------
 * Events have the ids 1, 2, ... in the order given. A sample holds
 * PMUSAMP_SAMPLE_ALWAYS and the event's PMUSAMP_EVENT_A_FIELDS; its RAW field is one u32, an
 * enum pmusamp_context. The other records are COMM, FORK, EXIT, MMAP2 (with device and inode),
 * MMAP (a kernel module being loaded), LOST (samples of one event on one CPU), THROTTLE and
 * UNTHROTTLE, which all end as sample_id_all demands, and perf's own FINISHED_ROUND.
 *
 * Before the first sample that points into a kernel function comes a struct pmusamp_symbol for
 * it, unless kptr_restrict hides kernel addresses from the sender of START.
 */
#ifndef _UAPI_PMUSAMP_H
#define _UAPI_PMUSAMP_H

#include <linux/perf_event.h>
#include <linux/types.h>

#define PMUSAMP_GENL_NAME    "pmusamp"
#define PMUSAMP_GENL_VERSION 1

#define PMUSAMP_MAX_EVENTS     32
#define PMUSAMP_MAX_TARGETS    16000 /* pids, and tids */
#define PMUSAMP_MAX_CPUS       8192
#define PMUSAMP_MAX_RING_PAGES 16384
#define PMUSAMP_MAX_MODULES    1024
#define PMUSAMP_MAX_STACK      1024
#define PMUSAMP_MAX_USER_STACK 65528
#define PMUSAMP_MAX_MESSAGE    65536
#define PMUSAMP_FLUSH_MS       200

#define PMUSAMP_MIN_PERIOD	 2     /* a precise event can have 1 */
#define PMUSAMP_MIN_CLOCK_PERIOD 10000 /* nanoseconds */
#define PMUSAMP_MAX_PERIOD	 (1ULL << 46)
#define PMUSAMP_MAX_FREQUENCY	 1000000

/* The share of a CPU that sampling interrupts may take before they are throttled. */
#define PMUSAMP_MAX_CPU_PERCENT 25

enum pmusamp_cmd {
	PMUSAMP_CMD_UNSPEC,
	PMUSAMP_CMD_INFO,
	PMUSAMP_CMD_START,
	PMUSAMP_CMD_ENABLE,
	PMUSAMP_CMD_STOP,
	PMUSAMP_CMD_DATA,
	PMUSAMP_CMD_STATS,
	PMUSAMP_CMD_END,
	PMUSAMP_CMD_DISABLE,
	PMUSAMP_CMD_READ,
};

enum pmusamp_attr {
	PMUSAMP_A_UNSPEC,
	PMUSAMP_A_EVENT,
	PMUSAMP_A_FLAGS,
	PMUSAMP_A_CPUS,
	PMUSAMP_A_PIDS,
	PMUSAMP_A_TIDS,
	PMUSAMP_A_RING_PAGES,
	PMUSAMP_A_MAX_STACK,
	PMUSAMP_A_PMU_NAME,
	PMUSAMP_A_PMU_MISSING,
	PMUSAMP_A_FEATURES,
	PMUSAMP_A_GENERAL_COUNTERS,
	PMUSAMP_A_FIXED_COUNTERS,
	PMUSAMP_A_BRANCH_DEPTH,
	PMUSAMP_A_RECORDS,
	PMUSAMP_A_CPU,
	PMUSAMP_A_TALLIES,
	PMUSAMP_A_HEALTH,
	PMUSAMP_A_SIDEBAND,
	PMUSAMP_A_COUNTS,
	PMUSAMP_A_CLOCK,
	PMUSAMP_A_MODULES,
	__PMUSAMP_A_COUNT
};

#define PMUSAMP_A_MAX (__PMUSAMP_A_COUNT - 1)

/*
 * An event. Events that differ only in their contexts and fields share a counter.
 *	TYPE, CONFIG	u32, u64, as perf_event_attr's: PERF_TYPE_HARDWARE, PERF_TYPE_RAW, or
 *			PERF_TYPE_SOFTWARE with PERF_COUNT_SW_CPU_CLOCK. A raw config may set
 *			the event, umask, edge, inv, cmask and in_tx bits, and when counting
 *			in_tx_cp.
 *	CORES		u32, PMUSAMP_CORE_*: on a hybrid CPU, where it counts; default: on all
 *	EFFICIENCY_CONFIG
 *			u64: its config on efficiency cores, if that differs
 *	PERIOD		u64, or
 *	FREQUENCY	u32: overflows a second of running time, before any filter. An event
 *			that is counted has neither, and nothing below but LEVELS.
 *	LEVELS		u32, PMUSAMP_LEVEL_*; default: both
 *	CONTEXTS	u32, a bit for each of task, softirq and hardirq; default: unfiltered.
 *			Naming contexts also cuts branch stacks where the context changes.
 *	PRECISE		u8, 0 to 3, as perf's precise_ip. Any but 0 gives the exact IP.
 *	FIELDS		u64, within PMUSAMP_SAMPLE_OPTIONAL. ADDR, WEIGHT and TRANSACTION need
 *			PRECISE.
 *	BRANCHES	u64, within PMUSAMP_BRANCH_KNOWN, if and only if FIELDS has BRANCH_STACK.
 *			It must name a kind of branch. Without USER or KERNEL it takes LEVELS.
 *			CALL_STACK is a kind that goes with no other, in any event, and only
 *			with USER; it ends the user's half of a call chain at its first frame.
 *			With PMUSAMP_F_THUNKS, every kind but ANY sees a kernel branch through
 *			a thunk as one indirect branch.
 *	REGS		u64, within PMUSAMP_REGS_KNOWN, if and only if FIELDS has REGS_INTR
 *	USER_REGS	the same, for REGS_USER
 *	USER_STACK	u32: bytes to copy, a multiple of 8, if and only if FIELDS has
 *			STACK_USER. A sample holds only what could be copied and fits in a
 *			record, and its call chain has no user half.
 *	CGROUP		u32: a descriptor of a cgroup v2 directory. Only tasks in or below it
 *			match. Not with pids or tids.
 */
enum pmusamp_event_attr {
	PMUSAMP_EVENT_A_UNSPEC,
	PMUSAMP_EVENT_A_TYPE,
	PMUSAMP_EVENT_A_CONFIG,
	PMUSAMP_EVENT_A_PERIOD,
	PMUSAMP_EVENT_A_FREQUENCY,
	PMUSAMP_EVENT_A_LEVELS,
	PMUSAMP_EVENT_A_CONTEXTS,
	PMUSAMP_EVENT_A_PRECISE,
	PMUSAMP_EVENT_A_FIELDS,
	PMUSAMP_EVENT_A_BRANCHES,
	PMUSAMP_EVENT_A_REGS,
	PMUSAMP_EVENT_A_USER_REGS,
	PMUSAMP_EVENT_A_USER_STACK,
	PMUSAMP_EVENT_A_CGROUP,
	PMUSAMP_EVENT_A_CORES,
	PMUSAMP_EVENT_A_EFFICIENCY_CONFIG,
	__PMUSAMP_EVENT_A_COUNT
};

#define PMUSAMP_EVENT_A_MAX (__PMUSAMP_EVENT_A_COUNT - 1)

#define PMUSAMP_F_COUNTERS     (1U << 0) /* without them there is only cpu-clock */
#define PMUSAMP_F_BRANCHES     (1U << 1)
#define PMUSAMP_F_PRECISE      (1U << 2)
#define PMUSAMP_F_TSX	       (1U << 3)
#define PMUSAMP_F_TSX_DISABLED (1U << 4) /* the CPU has TSX, and the kernel turned it off */
#define PMUSAMP_F_THUNKS       (1U << 5) /* the kernel's indirect branches go through thunks */
#define PMUSAMP_F_CALL_STACK   (1U << 6) /* branch records can keep the call stack */
#define PMUSAMP_F_HYBRID       (1U << 7) /* there are performance and efficiency cores */

#define PMUSAMP_START_INHERIT	(1U << 0) /* also sample what the targets fork and clone */
#define PMUSAMP_START_ON_EXEC	(1U << 1) /* sample the one pid from its next exec on */
#define PMUSAMP_START_DATA_MAPS (1U << 2) /* also report mappings that are not executable */
#define PMUSAMP_START_COUNT	(1U << 3) /* count by context; take no samples */
#define PMUSAMP_START_KNOWN	((1U << 4) - 1)

/* A CPU that is not hybrid has only performance cores. */
#define PMUSAMP_CORE_PERFORMANCE (1U << 0)
#define PMUSAMP_CORE_EFFICIENCY	 (1U << 1)

#define PMUSAMP_LEVEL_USER   (1U << 0)
#define PMUSAMP_LEVEL_KERNEL (1U << 1)

/* Recordings hold these values: they never change. */
enum pmusamp_context {
	PMUSAMP_CONTEXT_TASK,
	PMUSAMP_CONTEXT_SOFTIRQ,
	PMUSAMP_CONTEXT_HARDIRQ,
	PMUSAMP_CONTEXT_UNKNOWN, /* a precise kernel sample whose interrupt came in user mode */
	PMUSAMP_CONTEXT_COUNT
};

#define PMUSAMP_SAMPLE_ALWAYS                                                           \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
	 PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD | PERF_SAMPLE_RAW)

#define PMUSAMP_SAMPLE_OPTIONAL                                                 \
	(PERF_SAMPLE_ADDR | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_BRANCH_STACK |  \
	 PERF_SAMPLE_WEIGHT | PERF_SAMPLE_TRANSACTION | PERF_SAMPLE_REGS_INTR | \
	 PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER)

#define PMUSAMP_BRANCH_KINDS                                                                    \
	(PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_ANY_CALL | PERF_SAMPLE_BRANCH_ANY_RETURN | \
	 PERF_SAMPLE_BRANCH_CALL | PERF_SAMPLE_BRANCH_IND_CALL | PERF_SAMPLE_BRANCH_IND_JUMP |  \
	 PERF_SAMPLE_BRANCH_COND | PERF_SAMPLE_BRANCH_ABORT_TX | PERF_SAMPLE_BRANCH_CALL_STACK)

#define PMUSAMP_BRANCH_KNOWN                                                                     \
	(PMUSAMP_BRANCH_KINDS | PERF_SAMPLE_BRANCH_PLM_ALL | PERF_SAMPLE_BRANCH_IN_TX |          \
	 PERF_SAMPLE_BRANCH_NO_TX | PERF_SAMPLE_BRANCH_NO_FLAGS | PERF_SAMPLE_BRANCH_NO_CYCLES | \
	 PERF_SAMPLE_BRANCH_TYPE_SAVE)

/* Bits of enum perf_event_x86_regs: AX to SS, and R8 to R15. */
#define PMUSAMP_REGS_KNOWN 0xff0fffULL

/*
 * One of perf's EVENT_UPDATE records, of a kind that perf passes over. A later symbol replaces
 * those that it overlaps. Recordings hold this structure: it never changes.
 */
#define PMUSAMP_RECORD_EVENT_UPDATE 78
#define PMUSAMP_UPDATE_SYMBOL	    0x004d59534b554d50ULL /* "PMUKSYM" */

struct pmusamp_symbol {
	struct perf_event_header header;
	__u64 kind;	/* PMUSAMP_UPDATE_SYMBOL */
	__u64 event_id; /* 1 */
	__u64 start, size;
	char name[]; /* "function" or "function [module]", padded with NULs to 8 bytes */
};

/* The size in /proc/modules includes a module's data, and so may cover other modules' code. */
struct pmusamp_module {
	__u64 start, size;
};

/* What became of one event's overflows: overflows = sum of written + filtered + lost. */
struct pmusamp_tally {
	__u64 overflows;
	__u64 filtered; /* another context, privilege level or task */
	__u64 lost;	/* the ring was full, or the CPU's buffer of precise records */
	__u64 written[PMUSAMP_CONTEXT_COUNT];
};

struct pmusamp_health {
	__u64 sideband_lost; /* /proc may still know what these records said */
	__u64 throttles;
	__u64 throttled_ns;
	__u64 precise_pauses;	/* times that precise events stood still for a KVM guest */
	__u64 silent_overflows; /* overflows for which no interrupt came; counted as filtered */
};

#define PMUSAMP_SOFTIRQ_VECTORS 10

/*
 * One event's count, split where the kernel's tracepoints mark a softirq's action and an
 * interrupt's handler. The parts add up to the total. cpu-clock counts nanoseconds.
 */
struct pmusamp_count {
	__u64 task;
	__u64 hardirq;
	__u64 softirq[PMUSAMP_SOFTIRQ_VECTORS]; /* in the order of /proc/softirqs */
};

#endif
