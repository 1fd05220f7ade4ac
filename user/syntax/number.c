// SPDX-License-Identifier: GPL-2.0
/* Numbers, sizes, and lists of CPUs and pids. */
#include "syntax/number.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

bool parse_digits(struct word word, unsigned int base, uint64_t *value)
{
	static const char digits[] = "0123456789abcdef";

	*value = 0;
	for (size_t i = 0; i < word.length; i++) {
		const char *digit = memchr(digits, tolower((unsigned char)word.text[i]), base);

		if (!digit || __builtin_mul_overflow(*value, base, value) ||
		    __builtin_add_overflow(*value, digit - digits, value))
			return false;
	}
	return word.length > 0;
}

int parse_number(struct word word, const char *what, uint64_t min, uint64_t max, uint64_t *value,
		 struct error *error)
{
	bool hexadecimal = word.length > 2 && !strncasecmp(word.text, "0x", 2);
	struct word digits = hexadecimal ? (struct word){ word.text + 2, word.length - 2 } : word;

	if (!parse_digits(digits, hexadecimal ? 16 : 10, value) || *value < min || *value > max)
		return fail(error, "%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%.*s'.",
			    what, min, max, WORD_ARGS(word));
	return 0;
}

int parse_size(struct word word, const char *what, uint64_t unit, uint64_t max, uint64_t *bytes,
	       struct error *error)
{
	static const char suffixes[] = "BKMG";
	struct word digits = word;
	const char *suffix = NULL;
	uint64_t count;

	if (word.length)
		suffix = strchr(suffixes, toupper((unsigned char)word.text[word.length - 1]));
	if (suffix) {
		unit = 1ULL << (10 * (suffix - suffixes));
		digits.length--;
	}
	if (!parse_digits(digits, 10, &count) || !count)
		return fail(error, "%s takes a size such as 64 or 512K, not '%.*s'.", what,
			    WORD_ARGS(word));
	if (count > max / unit)
		return fail(error, "%s %.*s is too large: the limit is %" PRIu64 "M.", what,
			    WORD_ARGS(word), max >> 20);
	*bytes = count * unit;
	return 0;
}

int parse_cpu_list(const char *text, struct cpu_list *list, struct error *error)
{
	for (struct word rest = word_of(text); rest.text;) {
		struct word range = word_split(&rest, ',');
		uint64_t first, last;

		if (parse_number(word_split(&range, '-'), "-C", 0, PMUSAMP_MAX_CPUS - 1, &first,
				 error))
			return -1;
		last = first;
		if (range.text && parse_number(range, "the end of a range in -C", first,
					       PMUSAMP_MAX_CPUS - 1, &last, error))
			return -1;

		for (uint64_t cpu = first; cpu <= last; cpu++)
			list->bits[cpu / 32] |= 1U << (cpu % 32);
		list->words = MAX(list->words, last / 32 + 1);
	}
	return 0;
}

static bool has_pid(const struct pid_list *list, uint32_t pid)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->pids[i] == pid)
			return true;
	return false;
}

int parse_pid_list(const char *text, const char *what, uint32_t lowest, struct pid_list *list,
		   struct error *error)
{
	for (struct word rest = word_of(text); rest.text;) {
		uint64_t pid;

		if (parse_number(word_split(&rest, ','), what, lowest, INT32_MAX, &pid, error))
			return -1;
		if (has_pid(list, pid))
			continue;
		if (list->count == PMUSAMP_MAX_TARGETS)
			return fail(error, "%s takes at most %d ids; use -a for more.", what,
				    PMUSAMP_MAX_TARGETS);
		list->pids[list->count++] = pid;
	}
	return 0;
}
