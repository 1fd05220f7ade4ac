/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FUZZ_H
#define FUZZ_H

#include "util/base.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
