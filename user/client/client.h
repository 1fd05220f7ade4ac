/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CLIENT_CLIENT_H
#define CLIENT_CLIENT_H

#include "client/request.h"

/* A socket to the module, and the commands that go over it. */
struct client {
	struct nl_sock *socket;
	int family;
	struct machine machine;
	struct pmusamp_count counts[PMUSAMP_MAX_EVENTS]; /* the last reply to PMUSAMP_CMD_READ */
};

/* Connects, and asks what the machine can do. Close the client even if this fails. */
int client_open(struct client *client, struct error *error);
void client_close(struct client *client);

int client_fd(const struct client *client);

/* Without CAP_NET_ADMIN, net.core.rmem_max is the limit. */
void client_set_buffer(struct client *client, int bytes);

/* Returns 0 or PMUSAMP_CMD_START's negative error; culprit is then the event at fault, if any. */
int client_start(struct client *client, struct request *request, struct event **culprit,
		 struct error *error);

/* Sends a command without attributes, and waits for its answer. Not while a stream runs. */
int client_ask(struct client *client, enum pmusamp_cmd command, struct error *error);

/* Sends ENABLE, DISABLE or STOP. A refusal arrives in the stream. */
int client_send(struct client *client, enum pmusamp_cmd command, struct error *error);

#endif
