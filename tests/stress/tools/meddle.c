// SPDX-License-Identifier: GPL-2.0
/*
 * meddle PORT [nobody | namespace | inherited]: from a socket of its own, try each command during
 * the recording whose socket has PORT, send that an END, and listen. Prints each answer. The word
 * says what to become first; "inherited" is root using a socket that nobody opened.
 */
#include <sched.h>
#include <string.h>

#include "link.h"

#define NOBODY 65534

static void report(const char *what, int error)
{
	printf("%s %s\n", what, error ? strerrorname_np(error) : "accepted");
}

static void open_as(struct link *link, const char *who)
{
	bool inherited = !strcmp(who, "inherited");

	if ((inherited || !strcmp(who, "nobody")) && seteuid(NOBODY))
		err(1, "seteuid");
	if (!strcmp(who, "namespace") && unshare(CLONE_NEWUSER | CLONE_NEWNET))
		err(1, "unshare");
	link_open(link);
	if (inherited && seteuid(0))
		err(1, "seteuid");
}

static void forge_end(struct link *link, uint32_t port)
{
	struct sockaddr_nl recorder = { .nl_family = AF_NETLINK, .nl_pid = port };
	struct nlmsghdr *message = link_message(link, PMUSAMP_CMD_END);

	/* Netlink lets root send this, and the recorder must pass over it. */
	sendto(mnl_socket_get_fd(link->socket), message, message->nlmsg_len, MSG_DONTWAIT,
	       (struct sockaddr *)&recorder, sizeof(recorder));
}

/* In another network namespace the recorder's port is free, and closing it must end nothing. */
static void borrow_port(uint32_t port)
{
	struct mnl_socket *socket = mnl_socket_open(NETLINK_GENERIC);

	if (!socket)
		err(1, "netlink");
	report("bind", mnl_socket_bind(socket, 0, port) ? errno : 0);
	mnl_socket_close(socket);
}

int main(int argc, char **argv)
{
	struct link link;
	uint32_t port;
	char byte;

	if (argc < 2)
		errx(2, "usage: meddle PORT [nobody | namespace | inherited]");
	port = parse_count(argv[1]);
	open_as(&link, argv[2] ?: "root");

	report("start", link_ask(&link, link_plain_start(&link)));
	report("enable", link_command(&link, PMUSAMP_CMD_ENABLE));
	report("stop", link_command(&link, PMUSAMP_CMD_STOP));
	forge_end(&link, port);
	borrow_port(port);

	spin(1000000);
	sleep_ns(2 * PMUSAMP_FLUSH_MS * MILLISECOND);
	report("read",
	       recv(mnl_socket_get_fd(link.socket), &byte, 1, MSG_DONTWAIT) < 0 ? errno : 0);
	return 0;
}
