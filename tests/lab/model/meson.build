# SPDX-License-Identifier: GPL-2.0
i386_system_ss.add(files(
  'amd.c',
  'cache.c',
  'counters.c',
  'intel.c',
  'lbr.c',
  'lbr-formats.c',
  'models.c',
  'pebs.c',
  'predictor.c',
  'registers.c',
  'report.c',
  'retire.c',
  'rtm.c',
))
