"""How a process is confined."""

from dataclasses import dataclass
from typing import Literal

# "kernel": Landlock and seccomp, or Seatbelt.
# "account": an unprivileged user and seccomp, for root in a one-student container.
Confinement = Literal["kernel", "account", "none"]

LARGEST_FILE = 32 * 2**20
MOST_OPEN_FILES = 64


@dataclass(frozen=True)
class Policy:
    """For every process of one sandbox."""

    confinement: Confinement
    readable: list[str]
    hidden: list[str]  # wins over `readable`
    scratch_root: str


@dataclass(frozen=True)
class Start:
    scratch: str
    memory: int  # bytes
    warm: list[str]  # libraries to import beforehand, off the student's clock
