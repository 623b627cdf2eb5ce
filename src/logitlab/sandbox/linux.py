"""Confine a forked process on Linux: Landlock for files, seccomp for everything else."""

import ctypes
import errno
import os
import pwd
import resource
import signal
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from landlock import FSAccess, Ruleset

from logitlab.sandbox.policy import LARGEST_FILE, MOST_OPEN_FILES, Policy, Start

PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38
SECCOMP_MODE_FILTER = 2
CAPABILITY_VERSION_3 = 0x20080522
CLONE_THREAD = 0x10000

# All else is refused: sockets, new processes, signals, tracing, System V IPC, io_uring, mounts, keys.
ALLOWED_CALLS = """
    read write readv writev pread64 pwrite64 sendfile lseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    ftruncate fsync fdatasync umask brk mmap munmap mremap mprotect madvise msync
    futex set_robust_list set_tid_address rseq membarrier sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend sigaltstack restart_syscall pause
    alarm setitimer getitimer nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    getpid getppid gettid getuid geteuid getgid getegid getrlimit getrusage uname sysinfo getrandom
    exit exit_group
"""
# Landlock does not guard modes and times. Copying a file sets both, so these succeed and do nothing.
# So do locks, which SQLite takes, and which could block another process.
IGNORED_CALLS = "chmod fchmod fchmodat utimensat flock"
LOCK_COMMANDS = (6, 7)  # F_SETLK and F_SETLKW
# Not F_SETOWN, which signals another process, nor leases, which block one.
FCNTL_COMMANDS = (0, 1, 2, 3, 4, 1030)  # F_DUPFD to F_SETFL, and F_DUPFD_CLOEXEC
IOCTL_COMMANDS = (0x5421, 0x5450, 0x5451)  # FIONBIO, FIONCLEX and FIOCLEX

READ_FOLDER = FSAccess.READ_FILE | FSAccess.READ_DIR
READ_AND_WRITE = FSAccess.READ_FILE | FSAccess.WRITE_FILE

_every_right = cache(FSAccess.all)  # that this kernel's Landlock knows
libc = ctypes.CDLL(None, use_errno=True)


class _Filter(ctypes.Structure):
    """The kernel's `sock_fprog`."""

    _fields_ = (("length", ctypes.c_ushort), ("program", ctypes.c_char_p))


class Confiner:
    """Prepares the rules once, in the warm interpreter, so that a fork has only to apply them."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.filter: _Filter | None = None
        self.shared_rules: Ruleset | None = None
        self.obstacles: list[str] = []  # every reason why it cannot confine
        if policy.confinement == "kernel":
            with self._noting("Landlock"):
                visible = _without(map(Path, policy.readable), list(map(Path, policy.hidden)))
                self.readable = _read_rights(policy.readable)
                listable = [(path, rights & FSAccess.READ_DIR) for path, rights in self.readable if Path(path).is_dir()]
                self.shared_rules = _ruleset([*_read_rights([*visible, "/proc"]), *listable], policy.scratch_root)
        if policy.confinement != "none":
            with self._noting("libseccomp"):
                self.filter = _system_call_filter(policy.scratch_root)

    @contextmanager
    def _noting(self, part: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.obstacles.append(f"{part} does not work ({type(error).__name__}: {error})")

    def apply(self, start: Start) -> None:
        pages = int(Path("/proc/self/statm").read_bytes().split()[0])
        _limit(resource.RLIMIT_AS, pages * resource.getpagesize() + start.memory)
        _limit(resource.RLIMIT_FSIZE, LARGEST_FILE)
        _limit(resource.RLIMIT_CORE, 0)
        if self.shared_rules:
            # Layers intersect: the shared one hides the course, and this one the other processes' files.
            own_rules = _ruleset([*self.readable, ("/proc/self", READ_FOLDER)], start.scratch)
            self.shared_rules.apply()
            own_rules.apply()
            _drop_capabilities()
        elif self.policy.confinement == "account":
            _become_nobody(start.scratch)
        _limit(resource.RLIMIT_NOFILE, MOST_OPEN_FILES)
        _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)  # after the change of user, which clears it
        if self.filter is not None:
            _prctl(PR_SET_NO_NEW_PRIVS, 1)
            _prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(self.filter))


def _prctl(option: int, first: int, second: int = 0) -> None:
    if libc.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))):
        raise OSError(ctypes.get_errno(), f"prctl {option} was refused")


def _limit(kind: int, value: int) -> None:
    ceiling = resource.getrlimit(kind)[1]
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    resource.setrlimit(kind, (value, value))


def _without(paths: Iterable[Path], hidden: list[Path]) -> Iterator[str]:
    """Landlock can only allow, so a folder that holds something hidden is replaced by its other entries."""
    for path in paths:
        real = path.resolve()
        if real in hidden or path.is_symlink() and any(real.is_relative_to(secret) for secret in hidden):
            continue
        if any(secret.is_relative_to(real) for secret in hidden):
            yield from _without(real.iterdir(), hidden)
        elif os.path.exists(real):  # noqa: PTH110 (Path.exists raises where the parent is closed to us)
            yield str(real)


def _read_rights(paths: Iterable[str]) -> list[tuple[str, FSAccess]]:
    return [(path, READ_FOLDER if Path(path).is_dir() else FSAccess.READ_FILE) for path in paths]


def _ruleset(readable: Iterable[tuple[str, FSAccess]], writable: str) -> Ruleset:
    ctypes.set_errno(0)  # the library takes a stale errno for a failure
    rules = Ruleset(_every_right())
    for path, rights in [*readable, (os.devnull, READ_AND_WRITE)]:
        rules.allow(path, rules=rights)
    rules.allow(writable)
    return rules


def _drop_capabilities() -> None:
    header, no_capabilities = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)()
    if libc.capset(header, no_capabilities):
        raise OSError(ctypes.get_errno(), "could not drop capabilities")


def _become_nobody(scratch: str) -> None:
    nobody = pwd.getpwnam("nobody")
    os.chown(scratch, nobody.pw_uid, nobody.pw_gid)
    os.setgroups([])
    os.setgid(nobody.pw_gid)
    os.setuid(nobody.pw_uid)


def _system_call_filter(folder: str) -> _Filter:
    """Compile the filter here, once: libseccomp would do it again in every fork."""
    import pyseccomp
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg

    rules = pyseccomp.SyscallFilter(ERRNO(errno.EPERM))

    def add(action: int, name: str, *conditions: Any) -> None:
        if pyseccomp.resolve_syscall(pyseccomp.system_arch(), name) >= 0:  # not every processor has every call
            rules.add_rule(action, name, *conditions)

    for name in ALLOWED_CALLS.split():
        add(ALLOW, name)
    for name in IGNORED_CALLS.split():
        add(ERRNO(0), name)
    for command in LOCK_COMMANDS:
        add(ERRNO(0), "fcntl", Arg(1, EQ, command))
    add(ERRNO(errno.ENOTSUP), "listxattr")  # the one refusal that copying a file passes over
    for name, commands in (("fcntl", FCNTL_COMMANDS), ("ioctl", IOCTL_COMMANDS)):
        for command in commands:
            add(ALLOW, name, Arg(1, EQ, command))
    # Before its third version, Landlock lets a file that is opened for reading be truncated.
    for name, flags in (("open", 1), ("openat", 2)):
        for mask, value in ((os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)):
            add(ALLOW, name, Arg(flags, MASKED_EQ, mask, value))
    add(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # reading its own limits
    add(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    add(ERRNO(errno.ENOSYS), "clone3")  # its flags cannot be inspected; the C library falls back on clone
    with tempfile.TemporaryFile(dir=folder) as file:
        rules.export_bpf(file)
        file.seek(0)
        program = file.read()
    return _Filter(len(program) // 8, program)
