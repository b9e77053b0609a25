/* The wire inside WebSocket frames (RFC 6455). Coming in, a text message is a line, and binary messages are
 * the byte stream as it is. Going out, a reply is one message: binary if it has raw bytes. */
#pragma once

#include "net/inbox.h"
#include "net/outbox.h"

struct websocket;

struct websocket *websocket_create(void);
void websocket_destroy(struct websocket *websocket); /* accepts NULL */

/* Adds what the frames carry to `inbox`. False once the peer has closed, or has broken the protocol. */
bool websocket_receive(struct websocket *websocket, const void *bytes, size_t size, struct inbox *inbox);

/* Only the latest, as the RFC allows, so that one who pings and never reads piles nothing up. */
void websocket_answer_ping(struct websocket *websocket, struct outbox *outbox);

void websocket_wrap(struct reply *reply);
void websocket_close(const struct websocket *websocket, struct outbox *outbox);
