// SPDX-License-Identifier: GPL-2.0
/*
 * fuzz-netlink SEED ROUNDS: send the module commands that are nearly right, and record with
 * whatever it accepts. Prints how often each answer came.
 */
#include <fcntl.h>
#include <string.h>
#include <time.h>

#include "link.h"

#define MAX_ERRNO 4095
#define COMMANDS  (PMUSAMP_CMD_READ + 2)

#define PICK(...)                                           \
	({                                                  \
		const uint64_t choices[] = { __VA_ARGS__ }; \
		choices[random_below(COUNT_OF(choices))];   \
	})

static int cgroup;

/* Usually @sound, and otherwise a value near it, or near the edge of some range. */
static uint64_t usually(uint64_t sound)
{
	uint64_t bit = 1ULL << random_below(one_in(2) ? 64 : 32);

	if (!one_in(12))
		return sound;
	return PICK(sound ^ bit, sound ^ bit, 0, bit, bit - 1, bit + 1, random_below(UINT64_MAX));
}

static uint64_t some_of(uint64_t bits)
{
	return random_below(UINT64_MAX) & bits;
}

static void choose_sampling(struct link_event *event)
{
	const uint64_t precise_fields = PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT |
					PERF_SAMPLE_TRANSACTION;
	const uint64_t fields = some_of(PMUSAMP_SAMPLE_OPTIONAL);

	if (one_in(3))
		event->frequency = usually(PICK(1, 4000, PMUSAMP_MAX_FREQUENCY));
	else
		event->period = usually(PICK(1, 2, 10007, 100003, 1ULL << 31, PMUSAMP_MAX_PERIOD));
	event->contexts = usually(one_in(3) ? some_of(7) : 0);
	event->precise = usually(one_in(4) ? some_of(3) : 0);
	event->fields = usually(event->precise ? fields : fields & ~precise_fields);

	if (event->fields & PERF_SAMPLE_BRANCH_STACK)
		event->branches =
			usually(PICK(some_of(PMUSAMP_BRANCH_KNOWN), PERF_SAMPLE_BRANCH_ANY,
				     PERF_SAMPLE_BRANCH_CALL_STACK | PERF_SAMPLE_BRANCH_USER));
	if (event->fields & PERF_SAMPLE_REGS_INTR)
		event->regs = usually(some_of(PMUSAMP_REGS_KNOWN));
	if (event->fields & PERF_SAMPLE_REGS_USER)
		event->user_regs = usually(some_of(PMUSAMP_REGS_KNOWN));
	if (event->fields & PERF_SAMPLE_STACK_USER)
		event->user_stack = usually(PICK(8, 512, PMUSAMP_MAX_USER_STACK));
	if (one_in(8))
		event->cgroup = usually(PICK(cgroup, cgroup, STDERR_FILENO));
}

static void put_event(struct nlmsghdr *message, bool counted)
{
	struct link_event event = {
		.type = usually(PICK(PERF_TYPE_HARDWARE, PERF_TYPE_RAW, PERF_TYPE_SOFTWARE)),
		.levels = usually(some_of(PMUSAMP_LEVEL_USER | PMUSAMP_LEVEL_KERNEL)),
	};

	if (event.type == PERF_TYPE_RAW)
		event.config = PICK(0x3c, 0xc0, 0xc4, 0x1c0, some_of(0xffff), some_of(0x3ff84ffff));
	else if (event.type == PERF_TYPE_HARDWARE)
		event.config = random_below(PERF_COUNT_HW_MAX);
	event.config = usually(event.config);

	if (one_in(8)) {
		event.cores = usually(some_of(PMUSAMP_CORE_PERFORMANCE | PMUSAMP_CORE_EFFICIENCY));
		event.efficiency_config = usually(event.config);
	}
	if (!counted || one_in(12))
		choose_sampling(&event);
	link_put_event(message, &event);
}

static void put_array(struct nlmsghdr *message, int type, uint32_t sound)
{
	static uint32_t values[PMUSAMP_MAX_TARGETS + 1];
	size_t size = one_in(4) ? random_below(sizeof(values) + 1) : sizeof(values[0]);

	for (size_t i = 0; i < size / sizeof(values[0]); i++)
		values[i] = i ? sound : usually(sound);
	mnl_attr_put(message, type, size, values);
}

static void put_start(struct nlmsghdr *message)
{
	uint32_t flags = usually(one_in(3) ? some_of(PMUSAMP_START_KNOWN) : 0);

	for (uint64_t events = PICK(0, 1, 1, 1, 2, 2, 3, 9, 40); events; events--)
		put_event(message, flags & PMUSAMP_START_COUNT);
	mnl_attr_put_u32(message, PMUSAMP_A_FLAGS, flags);
	if (one_in(4))
		put_array(message, PMUSAMP_A_CPUS, some_of(0xf));
	if (one_in(4))
		put_array(message, PMUSAMP_A_PIDS, getpid());
	if (one_in(4))
		put_array(message, PMUSAMP_A_TIDS, PICK(1, 2, gettid()));
	if (one_in(3))
		mnl_attr_put_u32(message, PMUSAMP_A_MAX_STACK, usually(PICK(1, PMUSAMP_MAX_STACK)));
	if (one_in(4))
		mnl_attr_put_u32(message, PMUSAMP_A_CLOCK, usually(random_below(CLOCK_TAI + 1)));
	mnl_attr_put_u32(message, PMUSAMP_A_RING_PAGES, usually(PICK(1, 2, 8, 64)));
}

static void damage(struct nlmsghdr *message)
{
	size_t size = mnl_nlmsg_get_payload_len(message);
	unsigned char *payload = mnl_nlmsg_get_payload(message);

	if (one_in(4))
		message->nlmsg_len -= random_below(size + 1);
	for (uint64_t flips = random_below(4); flips; flips--)
		payload[random_below(size)] ^= 1 << random_below(8);
	if (one_in(8))
		message->nlmsg_flags |= some_of(UINT16_MAX);
}

static int fuzz_once(void)
{
	struct nlmsghdr *message;
	struct genlmsghdr *header;
	struct link link;
	int error;

	link_open(&link);
	message = link_message(&link, one_in(8) ? random_below(COMMANDS) : PMUSAMP_CMD_START);
	header = mnl_nlmsg_get_payload(message);
	if (header->cmd == PMUSAMP_CMD_START || one_in(2))
		put_start(message);
	if (one_in(3))
		damage(message);

	error = link_ask(&link, message);
	if (!error && header->cmd == PMUSAMP_CMD_START) {
		bool counts = !link_command(&link, PMUSAMP_CMD_READ);

		if (counts || one_in(4)) {
			/* Any commands in any order, and a close in the midst of the stream. */
			for (int i = 0; i < 4; i++)
				link_command(&link, random_below(COMMANDS));
		} else {
			link_record(&link, 100000);
		}
		error = -1;
	}
	link_close(&link);
	return error;
}

int main(int argc, char **argv)
{
	static unsigned long answers[MAX_ERRNO + 1];
	unsigned long started = 0;

	cgroup = open("/sys/fs/cgroup", O_DIRECTORY);
	for (unsigned long rounds = seeded_rounds(argc, argv); rounds; rounds--) {
		int error = fuzz_once();

		if (error < 0)
			started++;
		else
			answers[error]++;
	}

	printf("started %lu\n", started);
	for (int error = 1; error <= MAX_ERRNO; error++)
		if (answers[error])
			printf("%s %lu\n", strerrorname_np(error), answers[error]);
	return 0;
}
