"""Confine a process on macOS, with Seatbelt."""

import json
import os
import resource
from pathlib import Path

from logitlab.sandbox.policy import LARGEST_FILE, MOST_OPEN_FILES, Policy, Start

# The library's profile allows these. Its callers' rules come after its own, and in Seatbelt the last one wins.
DENIED = ("process-fork", "process-exec*", "mach-lookup", "network*", "system-socket", "ipc-posix-shm*", "pseudo-tty")


def confine(policy: Policy, start: Start) -> None:
    import nono_py
    from nono_py import AccessMode

    capabilities = nono_py.CapabilitySet()
    grants = dict.fromkeys(policy.readable, AccessMode.READ)
    for path, mode in (grants | dict.fromkeys((start.scratch, os.devnull), AccessMode.READ_WRITE)).items():
        (capabilities.allow_path if Path(path).is_dir() else capabilities.allow_file)(path, mode)
    capabilities.block_network()
    for path in policy.hidden:
        capabilities.platform_rule(f"(deny file-read-data (subpath {json.dumps(path, ensure_ascii=False)}))")
    for operation in DENIED:
        capabilities.platform_rule(f"(deny {operation})")
    # macOS does not enforce a limit on address space, so memory is the watchdog's alone.
    for kind, limit in ((resource.RLIMIT_FSIZE, LARGEST_FILE), (resource.RLIMIT_NOFILE, MOST_OPEN_FILES)):
        resource.setrlimit(kind, (limit, limit))
    nono_py.apply(capabilities)
