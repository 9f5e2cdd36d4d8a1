/* Preloaded into a process and its children. Notes in $NETWORK_LOG each use of the network, and refuses it. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/types.h>

/* Declared here, since the C library's own declarations use a union that ISO C cannot match. */
struct address {
    unsigned short family;
};
enum { INET = 2, INET6 = 10, NO_SUCH_NAME = -2 };

static void note(const char *what) {
    FILE *log = fopen(getenv("NETWORK_LOG"), "a");
    if (log) {
        fprintf(log, "%s: %s\n", program_invocation_name, what);
        fclose(log);
    }
    errno = ENETUNREACH;
}

static int is_network(const struct address *to) { return to && (to->family == INET || to->family == INET6); }

int connect(int socket, const struct address *to, unsigned length) {
    int (*real)(int, const struct address *, unsigned);
    *(void **)&real = dlsym(RTLD_NEXT, "connect");
    return is_network(to) ? note("connect"), -1 : real(socket, to, length);
}

ssize_t sendto(int socket, const void *data, size_t size, int flags, const struct address *to, unsigned length) {
    ssize_t (*real)(int, const void *, size_t, int, const struct address *, unsigned);
    *(void **)&real = dlsym(RTLD_NEXT, "sendto");
    return is_network(to) ? note("sendto"), -1 : real(socket, data, size, flags, to, length);
}

int getaddrinfo(const char *name, const char *service, const void *hints, void **found) {
    (void)service, (void)hints, (void)found;
    note(name ? name : "getaddrinfo");
    return NO_SUCH_NAME;
}
