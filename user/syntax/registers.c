// SPDX-License-Identifier: GPL-2.0
#include "syntax/registers.h"

#include <asm/perf_regs.h>
#include <string.h>

#include "syntax/word.h"

#define NO_SEGMENTS "an interrupt in 64-bit mode does not save it"

static const struct keyword registers[] = { { "ax", PERF_REG_X86_AX, NULL },
					    { "bx", PERF_REG_X86_BX, NULL },
					    { "cx", PERF_REG_X86_CX, NULL },
					    { "dx", PERF_REG_X86_DX, NULL },
					    { "si", PERF_REG_X86_SI, NULL },
					    { "di", PERF_REG_X86_DI, NULL },
					    { "bp", PERF_REG_X86_BP, NULL },
					    { "sp", PERF_REG_X86_SP, NULL },
					    { "ip", PERF_REG_X86_IP, NULL },
					    { "flags", PERF_REG_X86_FLAGS, NULL },
					    { "cs", PERF_REG_X86_CS, NULL },
					    { "ss", PERF_REG_X86_SS, NULL },
					    { "r8", PERF_REG_X86_R8, NULL },
					    { "r9", PERF_REG_X86_R9, NULL },
					    { "r10", PERF_REG_X86_R10, NULL },
					    { "r11", PERF_REG_X86_R11, NULL },
					    { "r12", PERF_REG_X86_R12, NULL },
					    { "r13", PERF_REG_X86_R13, NULL },
					    { "r14", PERF_REG_X86_R14, NULL },
					    { "r15", PERF_REG_X86_R15, NULL },
					    { "ds", 0, NO_SEGMENTS },
					    { "es", 0, NO_SEGMENTS },
					    { "fs", 0, NO_SEGMENTS },
					    { "gs", 0, NO_SEGMENTS },
					    {} };

/* "rax" is what a disassembly calls ax. */
static struct word without_width_prefix(struct word name)
{
	struct word tail = { name.text + 1, name.length - 1 };
	const struct keyword *keyword;

	if (!name.length || strncasecmp(name.text, "r", 1) != 0)
		return name;
	keyword = keyword_find(registers, tail);
	return keyword && keyword->value <= PERF_REG_X86_FLAGS ? tail : name;
}

int parse_registers(const char *text, uint64_t *mask, struct error *error)
{
	*mask = 0;
	for (struct word rest = word_of(text); rest.text;) {
		struct word name = without_width_prefix(word_split(&rest, ','));
		const struct keyword *keyword;

		if (name.length > 3 && !strncasecmp(name.text, "xmm", 3))
			return fail(error, "vector registers ('%.*s') are not supported.",
				    WORD_ARGS(name));
		keyword = keyword_parse(registers, name, "register", error);
		if (!keyword)
			return -1;
		*mask |= 1ULL << keyword->value;
	}
	return 0;
}

void list_registers(char *list, size_t size)
{
	keyword_list(registers, list, size);
}

const char *register_name(unsigned int number)
{
	for (const struct keyword *keyword = registers; keyword->name; keyword++)
		if (keyword->value == number && !keyword->refusal)
			return keyword->name;
	return "unknown";
}
