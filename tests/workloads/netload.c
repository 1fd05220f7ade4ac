// SPDX-License-Identifier: GPL-2.0
/*
 * netload PACKETS: send UDP datagrams to itself over the loopback interface, and receive them.
 * The kernel delivers each one in the NET_RX softirq.
 */
#include <netinet/in.h>
#include <sys/socket.h>

#include "workload.h"

#define PACKET_SIZE 256

static int connect_to_self(void)
{
	struct sockaddr_in address = {
		.sin_family = AF_INET,
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK),
	};
	socklen_t length = sizeof(address);
	int fd = socket(AF_INET, SOCK_DGRAM, 0);

	if (fd < 0 || bind(fd, (struct sockaddr *)&address, length) ||
	    getsockname(fd, (struct sockaddr *)&address, &length) ||
	    connect(fd, (struct sockaddr *)&address, length))
		err(1, "cannot open a loopback socket");
	return fd;
}

int main(int argc, char **argv)
{
	unsigned long packets = only_count(argc, argv, "PACKETS");
	char packet[PACKET_SIZE] = { 0 };
	int fd = connect_to_self();

	while (packets--) {
		if (send(fd, packet, sizeof(packet), 0) < 0)
			err(1, "send");
		if (recv(fd, packet, sizeof(packet), 0) < 0)
			err(1, "recv");
	}
	return 0;
}
