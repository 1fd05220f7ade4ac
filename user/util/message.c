// SPDX-License-Identifier: GPL-2.0
/* Everything that the programs tell the user passes through here, and stays text. */
#include "util/message.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

static bool silent;

void error_set(struct error *error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(error->text, sizeof(error->text), format, args);
	va_end(args);
}

/* The length of the UTF-8 character at text; 0 if it is malformed or a control character. */
static size_t printable_length(const unsigned char *text)
{
	static const uint32_t lowest[] = { [2] = 0xa0, [3] = 0x800, [4] = 0x10000 };
	uint32_t code;
	size_t length;

	if (text[0] < 0x80)
		return text[0] >= ' ' && text[0] <= '~';
	if (text[0] < 0xc0 || text[0] > 0xf4)
		return 0;

	length = 2 + (text[0] >= 0xe0) + (text[0] >= 0xf0);
	code = text[0] & (0x7f >> length);
	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	if (code < lowest[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return 0;
	return length;
}

void escape_text(char *copy, const char *text)
{
	while (*text) {
		size_t length = printable_length((const unsigned char *)text);

		if (length) {
			copy = mempcpy(copy, text, length);
			text += length;
		} else {
			copy += sprintf(copy, "\\x%02x", (unsigned char)*text++);
		}
	}
	*copy = '\0';
}

int print_escaped(FILE *file, const char *text)
{
	int written = 0;

	while (*text) {
		size_t length = printable_length((const unsigned char *)text);

		if (length)
			written += (int)fwrite(text, 1, length, file);
		else
			written += fprintf(file, "\\x%02x", (unsigned char)*text);
		text += length ?: 1;
	}
	return written;
}

int flush_standard_output(int status)
{
	if (!fflush(stdout) && !ferror(stdout))
		return status;
	print_line("%s: cannot write to standard output: %s.", program_invocation_short_name,
		   strerror(errno));
	return EXIT_REFUSED;
}

void print_line(const char *format, ...)
{
	char escaped[ESCAPED_SIZE(MESSAGE_MAX)];
	char text[MESSAGE_MAX];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	escape_text(escaped, text);
	fprintf(stderr, "%s\n", escaped);
}

void notice(const char *format, ...)
{
	char text[MESSAGE_MAX];
	va_list args;

	if (silent)
		return;
	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	print_line("%s: %s", program_invocation_short_name, text);
}

void error_print(const struct error *error)
{
	print_line("%s: %s", program_invocation_short_name, error->text);
}

void silence_notices(void)
{
	silent = true;
}
