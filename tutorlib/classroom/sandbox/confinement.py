"""Confine a student's process with Landlock and seccomp.

Landlock limits it to reading Python, the library and the homework's checks, and to
writing in its scratch directory. It does not cover UDP, `chmod` or new processes, so
seccomp allows only the system calls that a computation needs. Neither needs a privilege,
and neither can be undone.
"""

import ctypes
import errno
import os
import site
import socket
import sys
import sysconfig
import zoneinfo
from pathlib import Path

from ...checks.loader import list_check_directories
from ...errors import UserError
from ...paths import PACKAGE_DIRECTORY
from .course_checks import CourseChecks

MAX_FILE_BYTES = 100 * 2**20
CLONE_THREAD = 0x10000
SOCKET_TYPE_MASK = 0xF

SYSTEM_FILES = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts
    /usr/share/locale /etc/ld.so.cache /etc/localtime /etc/mime.types /dev/urandom
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system /sys/fs/cgroup
""".split()  # noqa: SIM905

SYSTEM_CALLS = """
    read readv pread64 preadv write writev pwrite64 pwritev lseek sendfile copy_file_range
    open openat creat close close_range dup dup2 dup3 pipe pipe2 ftruncate fsync fdatasync
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 fadvise64
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat umask
    rename renameat renameat2 readlink readlinkat
    brk mmap mremap munmap mprotect madvise msync mbind get_mempolicy membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigtimedwait sigaltstack
    alarm setitimer getitimer pause nanosleep clock_nanosleep restart_syscall
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom
    getpid getppid gettid getuid geteuid getgid getegid getgroups uname sysinfo
    sendto recvfrom getsockname exit exit_group
""".split()  # noqa: SIM905

REMEDY = (
    "Grade on Linux 5.13 or later, in WSL2 on Windows, or in a container that runs on "
    "such a kernel (gVisor and Apple's containers lack Landlock). If you trust the "
    "submissions, pass --unconfined or set c.Sandbox.unconfined = True in "
    "nbgrader_config.py: students' code can then read and change whatever you can."
)


def require_confinement(private_paths: list[Path]) -> None:
    """Raise UserError unless the sandbox can deny access to `private_paths`."""
    try:
        if sys.platform != "linux":
            raise OSError("this is not Linux")
        import landlock
        import pyseccomp  # noqa: F401

        ctypes.set_errno(0)  # landlock reports any earlier errno as its own
        landlock.landlock_abi_version()
    except (OSError, ImportError, RuntimeError, ValueError) as cause:
        # landlock raises ValueError while it explains its absence on a kernel "6.1.85+".
        reason = getattr(cause, "reason", None) or cause
        if isinstance(cause, ValueError):
            reason = "this kernel has no Landlock"
        raise UserError(
            f"Students' code cannot be confined here: {reason}. {REMEDY}"
        ) from None
    for private_path in private_paths:
        for readable_path in list_runtime_paths():
            if private_path.resolve().is_relative_to(readable_path.resolve()):
                raise UserError(
                    f"{private_path} is inside {readable_path}, which students' code must "
                    "be able to read. Move it out of there."
                )


def list_runtime_paths() -> list[Path]:
    """Return the paths that Python and tutorlib need in order to run."""
    # Not sys.path: an editable install puts the whole course directory on it.
    names = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib")]
    names += [*site.getsitepackages(), site.getusersitepackages()]
    names += [f"{prefix}/lib" for prefix in (sys.prefix, sys.base_prefix)]
    names += zoneinfo.TZPATH  # which pandas reads
    return [PACKAGE_DIRECTORY, *filter(Path.exists, map(Path, names + SYSTEM_FILES))]


def confine_process(directory: Path, max_memory: int, checks: CourseChecks) -> None:
    """Confine this single-threaded process to `directory` and `checks`, permanently."""
    limit_resources(max_memory)
    limit_file_access(directory, checks)
    limit_system_calls()


def limit_resources(max_memory: int) -> None:
    import resource

    import psutil

    # This refuses one huge allocation; the grader polls memory for the exact limit.
    address_space = psutil.Process().memory_info().vms + 2 * max_memory
    resource.setrlimit(resource.RLIMIT_AS, (address_space, address_space))
    resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE_BYTES, MAX_FILE_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def limit_file_access(directory: Path, checks: CourseChecks) -> None:
    from landlock import FSAccess, Ruleset

    # Another homework's checks stay unreadable: they may belong to a future exam.
    paths = [*list_runtime_paths(), *checks.list_directories(), *checks.list_catalogs()]
    ctypes.set_errno(0)
    rules = Ruleset()
    for path in *paths, Path("/proc/self"):
        listing = FSAccess.READ_DIR if path.is_dir() else FSAccess(0)
        rules.allow(path, rules=FSAccess.READ_FILE | listing)
    for path in filter(Path.is_dir, list_check_directories()):
        rules.allow(path, rules=FSAccess.READ_DIR)
    rules.allow(os.devnull, rules=FSAccess.all_file())
    rules.allow(directory)
    rules.apply()


def limit_system_calls() -> None:
    import fcntl
    import termios

    import landlock
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter

    calls = SyscallFilter(ERRNO(errno.EPERM))
    flags_index = {"open": 1, "openat": 2}
    for name in SYSTEM_CALLS:
        if name not in flags_index or landlock.landlock_abi_version() >= 3:
            calls.add_rule(ALLOW, name)
            continue
        # Before Linux 6.2, Landlock lets a file that is opened to read be truncated.
        for mask, flags in (os.O_TRUNC, 0), (3, os.O_WRONLY), (3, os.O_RDWR):
            calls.add_rule(ALLOW, name, Arg(flags_index[name], MASKED_EQ, mask, flags))
    calls.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    calls.add_rule(ERRNO(errno.ENOSYS), "clone3")  # so that libc falls back on clone
    calls.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # read only
    # asyncio's event loop needs a connected pair, which can reach no other socket.
    is_stream = Arg(1, MASKED_EQ, SOCKET_TYPE_MASK, socket.SOCK_STREAM)
    calls.add_rule(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), is_stream)
    for name in "kill", "tgkill":
        calls.add_rule(ALLOW, name, Arg(0, EQ, os.getpid()))
    # Not locks, which could block the grader, nor F_SETOWN, which signals others.
    for name in "DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL":
        calls.add_rule(ALLOW, "fcntl", Arg(1, EQ, getattr(fcntl, f"F_{name}")))
    for request in termios.TCGETS, termios.FIOCLEX, termios.FIONBIO:
        calls.add_rule(ALLOW, "ioctl", Arg(1, EQ, request))
    calls.load()
