// SPDX-License-Identifier: GPL-2.0
#include "kernel.h"

#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>

#include "ring.h"

#define SIZE	4096UL
#define RECORDS 10000

/* Mapped twice in a row, as ring_alloc() does. */
static struct ring make_ring(void)
{
	u8 *data = mmap(NULL, 2 * SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	assert_ptr_equal(mremap(data, 0, SIZE, MREMAP_MAYMOVE | MREMAP_FIXED, data + SIZE),
			 data + SIZE);
	return (struct ring){ .data = data, .size = SIZE, .wake_at = SIZE / RING_WAKE_DIVISOR };
}

/* A record is its length, and then its number in every other word. */
static bool write_record(struct ring *ring, u64 number, size_t words)
{
	u64 *out = ring_next(ring);

	out[0] = words;
	for (size_t i = 1; i < words; i++)
		out[i] = number;
	return ring_commit(ring, words * sizeof(u64));
}

static void read_record(struct ring *ring, u64 number)
{
	const u64 *in = ring_oldest(ring);

	for (size_t i = 1; i < in[0]; i++)
		assert_int_equal(in[i], number);
	ring_consume(ring, in[0] * sizeof(u64));
}

static void fills_to_the_last_byte(void **state)
{
	struct ring ring = make_ring();

	write_record(&ring, 0, SIZE / 8 - 2);
	assert_true(ring_has_room(&ring, 16));
	assert_false(ring_has_room(&ring, 24));
	assert_false(ring_has_room(&(struct ring){}, 8));
}

/* With a reader that runs only when woken, and then empties the ring, nothing is ever refused. */
static void a_prompt_reader_loses_nothing(void **state)
{
	struct ring ring = make_ring();
	u64 read = 0;

	for (u64 number = 0; number < RECORDS; number++) {
		assert_true(ring_has_room(&ring, ring_largest_record(SIZE)));
		if (!write_record(&ring, number, 2 + random_below(random_below(8) ? 16 : 380)))
			continue;
		while (ring.tail != ring_head(&ring))
			read_record(&ring, read++);
	}
	assert_in_range(read, RECORDS - SIZE / 16, RECORDS);
}

static void *write_all(void *ring)
{
	for (u64 number = 0; number < RECORDS; number++) {
		size_t words = 2 + random_below(60);

		while (!ring_has_room(ring, words * sizeof(u64)))
			sched_yield();
		write_record(ring, number, words);
	}
	return NULL;
}

static void a_concurrent_reader_sees_whole_records_in_order(void **state)
{
	struct ring ring = make_ring();
	pthread_t writer;

	assert_int_equal(pthread_create(&writer, NULL, write_all, &ring), 0);
	for (u64 number = 0; number < RECORDS; number++) {
		while (ring.tail == ring_head(&ring))
			sched_yield();
		read_record(&ring, number);
	}
	pthread_join(writer, NULL);
	assert_int_equal(ring.tail, ring.head);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(fills_to_the_last_byte),
		cmocka_unit_test(a_prompt_reader_loses_nothing),
		cmocka_unit_test(a_concurrent_reader_sees_whole_records_in_order),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
