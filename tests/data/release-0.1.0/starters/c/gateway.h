// Lines from and to turnwire, over stdin and stdout or TCP, for C and C++.
// You need not change anything here.

#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <io.h>
#include <winsock2.h>
#ifdef _MSC_VER
#pragma comment(lib, "ws2_32")
#endif
#else
#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

static int gateway_socket = -1; // -1 means stdin and stdout

static inline void give_up(const char *reason) {
    fprintf(stderr, "bot: %s\n", reason);
    exit(1);
}

static inline void *resize(void *memory, size_t size) {
    memory = realloc(memory, size);
    if (!memory) give_up("out of memory");
    return memory;
}

// From now on, lines go over TCP to this port on this computer.
static inline void connect_to_gateway(int port) {
#ifdef _WIN32
    WSADATA unused;
    WSAStartup(MAKEWORD(2, 2), &unused);
#endif
    struct sockaddr_in address;
    memset(&address, 0, sizeof address);
    address.sin_family = AF_INET;
    address.sin_port = htons((unsigned short)port);
    address.sin_addr.s_addr = htonl(0x7f000001); // 127.0.0.1
    gateway_socket = (int)socket(AF_INET, SOCK_STREAM, 0);
    if (connect(gateway_socket, (struct sockaddr *)&address, sizeof address) != 0)
        give_up("cannot connect; start xml_proxy first");
}

// The next line without its ending, valid until the next call. NULL when the input has ended.
static inline char *read_line(void) {
    enum { CHUNK = 65536 };
    static char *buffer;
    static size_t start, end, size; // what is unread lies between start and end
    char *newline;
    while (start == end || !(newline = (char *)memchr(buffer + start, '\n', end - start))) {
        if (start > 0) memmove(buffer, buffer + start, end - start);
        end -= start;
        start = 0;
        if (size < end + CHUNK) buffer = (char *)resize(buffer, size = 2 * (end + CHUNK));
        long count = gateway_socket < 0 ? read(0, buffer + end, CHUNK)
                                        : recv(gateway_socket, buffer + end, CHUNK, 0);
        if (count <= 0) return NULL;
        end += (size_t)count;
    }
    char *line = buffer + start;
    start = (size_t)(newline + 1 - buffer);
    if (newline > line && newline[-1] == '\r') newline--;
    *newline = '\0';
    return line;
}

// Adds the newline, and sends the line at once.
static inline void write_line(const char *line) {
    if (gateway_socket < 0) {
        puts(line);
        fflush(stdout);
        return;
    }
    int length = (int)strlen(line) + 1;
    char *whole = (char *)memcpy(resize(NULL, length), line, length);
    whole[length - 1] = '\n';
    if (send(gateway_socket, whole, length, 0) != length) give_up("cannot send the move");
    free(whole);
}

// In "MOVE|x:7;y:0", field(line, "x") is "7". A missing field is "".
// The text is valid until the next call; for a number, write atoi(field(line, "x")).
static inline const char *field(const char *line, const char *key) {
    static char *value;
    size_t length = strlen(key);
    const char *at = strchr(line, '|');
    while (at && !(strncmp(at + 1, key, length) == 0 && at[1 + length] == ':'))
        at = strchr(at + 1, ';');
    if (!at) return "";
    char *to = value = (char *)resize(value, strlen(at));
    for (at += length + 2; *at && *at != ';'; at++) {
        if (at[0] == '%' && at[1] && at[2]) { // %3A means ":"
            char hex[] = {at[1], at[2], '\0'};
            *to++ = (char)strtol(hex, NULL, 16);
            at += 2;
        } else {
            *to++ = *at;
        }
    }
    *to = '\0';
    return value;
}

static inline int starts_with(const char *line, const char *start) {
    return strncmp(line, start, strlen(start)) == 0;
}
