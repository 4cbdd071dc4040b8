#include "runtime/hotkeys/linux/x11_connection.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/util/macros.h"

#define PADDED(size) (((size) + 3) / 4 * 4)

enum {
    MESSAGE_ERROR = 0,
    MESSAGE_REPLY = 1,
    MESSAGE_GENERIC_EVENT = 35,
    MESSAGE_HEAD_SIZE = 32,
    SET_UP_SUCCESS = 1,
    REQUEST_QUERY_EXTENSION = 98,
};

static bool fail(const struct x11_connection *connection)
{
    shutdown(connection->socket, SHUT_RDWR);
    return false;
}

static bool transmit(const struct x11_connection *connection, const void *bytes, size_t size)
{
    return TEMP_FAILURE_RETRY(send(connection->socket, bytes, size, MSG_NOSIGNAL)) ==
               (ssize_t)size ||
           fail(connection);
}

static bool receive(const struct x11_connection *connection, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count =
            TEMP_FAILURE_RETRY(recv(connection->socket, (char *)bytes + done, size - done, 0));
        if (count <= 0)
            return fail(connection);
        done += (size_t)count;
    }
    return true;
}

static bool skip(const struct x11_connection *connection, uint64_t size)
{
    for (char unused[1024]; size > 0; size -= MIN(size, sizeof unused)) {
        if (!receive(connection, unused, (size_t)MIN(size, sizeof unused)))
            return false;
    }
    return true;
}

static bool send_greeting(const struct x11_connection *connection,
                          const struct x11_display *display)
{
    struct {
        uint8_t byte_order, unused;
        uint16_t major, minor, name_size, cookie_size, padding;
        char name[PADDED(sizeof X11_COOKIE_NAME - 1)];
        uint8_t cookie[X11_COOKIE_SIZE];
    } greeting = {'l', .major = 11, .name = X11_COOKIE_NAME};
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "that is what 'l' says");
    if (!x11_display_read_cookie(display, greeting.cookie))
        return transmit(connection, &greeting, offsetof(typeof(greeting), name));
    greeting.name_size = strlen(X11_COOKIE_NAME);
    greeting.cookie_size = X11_COOKIE_SIZE;
    return transmit(connection, &greeting, sizeof greeting);
}

bool x11_set_up(struct x11_connection *connection, const struct x11_display *display)
{
    struct {
        uint8_t status, unused;
        uint16_t major, minor, words;
    } head;
    struct {
        uint32_t release, id_base, id_mask, motion_buffer_size;
        uint16_t vendor_size, max_request_words;
        uint8_t screen_count, format_count, unused[10];
    } server;
    if (!send_greeting(connection, display) || !receive(connection, &head, sizeof head) ||
        head.status != SET_UP_SUCCESS || !receive(connection, &server, sizeof server))
        return fail(connection);

    /* The first screen, which begins with its root, follows the vendor and the pixmap formats. */
    size_t before_root = PADDED(server.vendor_size) + (size_t)8 * server.format_count;
    size_t size = (size_t)4 * head.words;
    size_t used = sizeof server + before_root + sizeof connection->root;
    connection->id_base = server.id_base;
    return (used <= size && skip(connection, before_root) &&
            receive(connection, &connection->root, sizeof connection->root) &&
            skip(connection, size - used)) ||
           fail(connection);
}

bool x11_send(struct x11_connection *connection, struct x11_request request)
{
    union x11_message message = {{request.opcode, request.detail}};
    message.halves[1] = (uint16_t)(1 + request.size / 4);
    if (request.size > 0)
        memcpy(&message.words[1], request.body, request.size);
    connection->sequence++;
    return transmit(connection, &message, 4 + request.size);
}

static bool receive_message(const struct x11_connection *connection, union x11_message *message)
{
    *message = (union x11_message){0};
    if (!receive(connection, message, MESSAGE_HEAD_SIZE))
        return false;
    uint8_t kind = message->bytes[0];
    bool has_body = kind == MESSAGE_REPLY || kind == MESSAGE_GENERIC_EVENT;
    uint64_t size = has_body ? (uint64_t)4 * message->words[1] : 0;
    size_t kept = (size_t)MIN(size, sizeof *message - MESSAGE_HEAD_SIZE);
    if (!receive(connection, message->bytes + MESSAGE_HEAD_SIZE, kept) ||
        !skip(connection, size - kept))
        return false;
    if (kind > MESSAGE_REPLY)
        connection->on_event(message);
    return true;
}

bool x11_ask(struct x11_connection *connection, struct x11_request request,
             union x11_message *reply)
{
    if (!x11_send(connection, request))
        return false;
    while (receive_message(connection, reply)) {
        if (reply->bytes[0] <= MESSAGE_REPLY && reply->halves[1] == connection->sequence)
            return reply->bytes[0] != MESSAGE_ERROR;
    }
    return false;
}

bool x11_wait(struct x11_connection *connection)
{
    union x11_message message;
    return receive_message(connection, &message);
}

struct x11_extension x11_find_extension(struct x11_connection *connection, const char *name)
{
    struct {
        uint16_t size, unused;
        char name[32];
    } body = {(uint16_t)strnlen(name, sizeof body.name)};
    memcpy(body.name, name, body.size);
    struct x11_request request = {REQUEST_QUERY_EXTENSION, 0, &body, 4 + PADDED(body.size)};
    union x11_message reply;
    if (!x11_ask(connection, request, &reply) || !reply.bytes[8])
        return (struct x11_extension){0};
    return (struct x11_extension){reply.bytes[9], reply.bytes[10]};
}
