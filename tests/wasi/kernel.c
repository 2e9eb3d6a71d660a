/* Runs a command as if on another kernel, by means of a seccomp filter.
 * Usage: kernel KIND COMMAND [ARG...]. Exits with 77 if filters are not to be had. */
#include <err.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The system call fails if the low half of its fourth argument is at least `least`. */
static const struct kind {
    const char *name;
    unsigned system_call;
    unsigned least;
    int error;
} kinds[] = {
    {"no-openat2", SYS_openat2, 0, ENOSYS},
    {"forbidden-openat2", SYS_openat2, 0, EPERM},
    {"racing-openat2", SYS_openat2, 0, EAGAIN},
    {"slow-fallocate", SYS_fallocate, 100000, EINTR},
};

static void install(const struct kind *kind)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kind->system_call, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[3])),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, kind->least, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | kind->error),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
        err(77, "seccomp");
    if (syscall(kind->system_call, -1, 0, 0, kind->least) != -1 || errno != kind->error)
        errx(1, "the filter has no effect");
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 2 && i < sizeof kinds / sizeof *kinds; i++) {
        if (strcmp(argv[1], kinds[i].name) == 0) {
            install(&kinds[i]);
            execvp(argv[2], argv + 2);
            err(1, "%s", argv[2]);
        }
    }
    errx(2, "usage: kernel KIND COMMAND [ARG...]");
}
