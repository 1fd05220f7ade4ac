/* SPDX-License-Identifier: GPL-2.0 */
#ifndef UTIL_VERSION_H
#define UTIL_VERSION_H

extern const char version[];

/* If the only argument is --version, prints it and exits. --ver still stands for --verbose. */
void answer_version(int argc, char *const *argv);

#endif
