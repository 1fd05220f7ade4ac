/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSAMP_NETLINK_H
#define PMUSAMP_NETLINK_H

int netlink_init(void);
void netlink_exit(void);

#endif
