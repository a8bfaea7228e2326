/* Runs work in a child process, which can be ended when it passes a limit. */
#include "base/child.h"

#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REPLY_FILENO = 3, FIRST_SPARE_FILENO = 4, POLL_MILLISECONDS = 20 };

/* Out of the way of those that the child replaces, even if the caller has closed them. */
static int moved_up(int descriptor) {
    if (descriptor < 0 || descriptor >= FIRST_SPARE_FILENO)
        return descriptor;
    const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, FIRST_SPARE_FILENO);
    close(descriptor);
    return moved;
}

static bool open_pipe(int *reader, int *writer) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    *reader = moved_up(ends[0]);
    *writer = moved_up(ends[1]);
    return *reader >= 0 && *writer >= 0 && fcntl(*reader, F_SETFL, O_NONBLOCK) == 0;
}

static void close_pipes(int pipes[CHILD_PIPES]) {
    for (size_t i = 0; i < CHILD_PIPES; i++) {
        if (pipes[i] >= 0)
            close(pipes[i]);
        pipes[i] = -1;
    }
}

/* Closing on exec is not enough, since the child may never exec. */
static bool replace_descriptors(const int writers[CHILD_PIPES]) {
    const int nothing = moved_up(open("/dev/null", O_RDWR));
    const bool captures = writers[CHILD_OUTPUT] >= 0;
    const bool replaced = nothing >= 0 && dup2(nothing, STDIN_FILENO) >= 0 &&
                          dup2(captures ? writers[CHILD_OUTPUT] : nothing, STDOUT_FILENO) >= 0 &&
                          dup2(captures ? writers[CHILD_ERRORS] : nothing, STDERR_FILENO) >= 0 &&
                          dup3(writers[CHILD_REPLY], REPLY_FILENO, O_CLOEXEC) >= 0;
    closefrom(FIRST_SPARE_FILENO);
    return replaced;
}

static void reset_signals(void) {
    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static _Noreturn void become_child(const struct child_request *request, pid_t parent,
                                   const int writers[CHILD_PIPES]) {
    if (request->has_own_session)
        setsid();
    if (!request->cleans_up)
        reset_signals();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    __fpurge(stdout);
    __fpurge(stderr);
    const bool is_ready = prctl(PR_SET_PDEATHSIG, request->cleans_up ? SIGTERM : SIGKILL) == 0 &&
                          getppid() == parent && replace_descriptors(writers);
    _exit(is_ready ? request->run(request->context) : EXIT_FAILURE);
}

ht_status child_start(const struct child_request *request, struct child *child, ht_error *error) {
    *child = (struct child){.pipes = {-1, -1, -1}};
    int writers[CHILD_PIPES] = {-1, -1, -1};
    bool is_open = true;
    for (size_t i = 0; is_open && i < (request->captures_output ? CHILD_PIPES : 1); i++)
        is_open = open_pipe(&child->pipes[i], &writers[i]);
    const pid_t parent = getpid();
    child->id = is_open ? fork() : -1;
    if (child->id == 0)
        become_child(request, parent, writers);
    const int cause = errno;
    close_pipes(writers);
    if (child->id > 0)
        return HT_OK;
    close_pipes(child->pipes);
    child->has_ended = true;
    return FAIL(error, HT_LIMIT, "cannot start a process: %s", strerror(cause));
}

bool child_reply(const void *bytes, size_t size) {
    return write_all(REPLY_FILENO, bytes, size);
}

ht_status child_receive(struct child *child, void *bytes, size_t size, size_t *got,
                        const ht_limits *limits, ht_error *error) {
    const int reply = child->pipes[CHILD_REPLY];
    for (*got = 0; *got < size;) {
        TRY(limits_check(limits, error));
        const ssize_t more = read(reply, (char *)bytes + *got, size - *got);
        /* A process that another thread forked may hold the pipe open, so its end is not enough. */
        if (more == 0 || (more < 0 && child->has_ended))
            break;
        if (more > 0)
            *got += (size_t)more;
        else if (poll(&(struct pollfd){reply, POLLIN, 0}, 1, POLL_MILLISECONDS) == 0)
            child->has_ended = waitpid(child->id, &child->wait_status, WNOHANG) != 0;
    }
    return HT_OK;
}

void child_wait(struct child *child) {
    while (!child->has_ended && waitpid(child->id, &child->wait_status, 0) < 0 && errno == EINTR)
        continue;
    child->has_ended = true;
}

void child_end(struct child *child, int signal_number) {
    if (!child->has_ended && signal_number != 0)
        kill(child->id, signal_number);
    close_pipes(child->pipes);
    child_wait(child);
}
