"""Grade one class with logitlab and with its peers, check every mark, and print the ratios."""

import argparse
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import peers
from classes import Student, right_class

from logitlab.assignments import Assignment, open_assignment

Setup = Callable[[Path, Assignment, list[Student]], peers.Timed]
PEERS: dict[str, Setup] = {"pytest": peers.pytest, "nbgrader": peers.nbgrader, "otter": peers.otter}


def seconds_each(label: str, set_up: Setup, assignment: Assignment, students: list[Student]) -> float:
    with TemporaryDirectory() as folder:
        grade = set_up(Path(folder, "course"), assignment, students)
        start = time.perf_counter()
        passed = grade()
        seconds = (time.perf_counter() - start) / len(students)
    if wrong := [student.id for student in students if passed.get(student.id) != student.right]:
        sys.exit(f"{label} gave {len(wrong)} wrong marks, for instance {passed.get(wrong[0])} to {wrong[0]}")
    return seconds


def compare(
    title: str, assignment: Assignment, size: int, ours: Setup, others: dict[str, Setup], sample: int | None
) -> None:
    students = right_class([task.name for task in assignment.tasks], size, spoil_every=10)
    print(f"\n{title}: {size} submissions, {peers.CORES} cores, seconds a submission", flush=True)
    for label, set_up in {"logitlab": ours, **others}.items():  # untimed, so that all find their files cached
        seconds_each(label, set_up, assignment, students[: peers.CORES])
    own = seconds_each("logitlab", ours, assignment, students)
    print(f"  {'logitlab':10}{own:7.3f}", flush=True)
    for label, set_up in others.items():
        graded = students if label == "pytest" else students[:sample]
        seconds = seconds_each(label, set_up, assignment, graded)
        print(f"  {label:10}{seconds:7.3f}{seconds / own:7.1f} times as long, on {len(graded)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--sample", type=int, help="time nbgrader and Otter, which are slow, on only so many")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument(
        "--parts", nargs="+", choices=["core", "numpy", "autograde"], default=["core", "numpy", "autograde"]
    )
    args = parser.parse_args()
    core, chosen = open_assignment(only="core"), {name: PEERS[name] for name in args.peers}
    if "core" in args.parts:
        compare("The core set", core, args.students, peers.logitlab, chosen, args.sample)
    if "numpy" in args.parts:
        only = ",".join(task.name for task in core.tasks if task.name != "train_and_evaluate")
        compare(
            "Without train_and_evaluate", open_assignment(only=only), args.students, peers.logitlab, chosen, args.sample
        )
    if "autograde" in args.parts:
        stock = {"nbgrader": partial(peers.nbgrader, copies=1)}
        compare("One `nbgrader autograde`", core, min(50, args.students), peers.logitlab_in_nbgrader, stock, None)


if __name__ == "__main__":
    main()
