"""Time every command on small and large inputs, with the peak memory of all its processes together."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil
from classes import mixed_class, pool, right_class, write_scripts, wrong_class
from peers import ENVIRONMENT

from logitlab.assignments import open_assignment


def measure(label: str, *args: Any, runs: int = 1) -> None:
    """Print the shortest of the runs. Memory is the proportional set size, which counts shared pages once."""
    times, peak = [], 0
    for _ in range(runs):
        start = time.perf_counter()
        process = psutil.Popen(["logitlab", *map(str, args)], env=ENVIRONMENT, stdout=subprocess.DEVNULL)
        while True:
            with suppress(psutil.TimeoutExpired):
                code = psutil.Process.wait(process, timeout=1)
                break
            peak = max(peak, _memory(process))
        times.append(time.perf_counter() - start)
        if code > 1:
            sys.exit(f"{label} failed")
    show(label, min(times), f"{peak / 2**20:7.0f} MB" if min(times) > 3 else "")


def show(label: str, seconds: float, memory: str = "") -> None:
    print(f"{label:58}{seconds:8.2f} s{memory}", flush=True)


def _memory(process: psutil.Process) -> int:
    total = 0
    with suppress(psutil.Error):
        for each in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                info = each.memory_full_info()
                total += getattr(info, "pss", info.rss)
    return total


def names(only: str | None) -> list[str]:
    """Leave out the concept questions that have no sample answer."""
    answered = pool(right=True)
    return [task.name for task in open_assignment(only=only).tasks if task.name in answered]


def grade(label: str, submissions: Path, only: str, *options: Any) -> Path:
    out = submissions.with_name(f"{submissions.stem}-out")
    measure(f"grade: {label}", "grade", submissions, "--out", out, "--only", only, "--jobs", 2, *options)
    return out


def commands(folder: Path) -> None:
    everything = names(None)
    [work] = write_scripts(right_class(everything, 1), folder / "one").iterdir()
    measure("--help", "--help", runs=5)
    measure("check: one NumPy exercise, from cold", "check", work, "--only", "gradient", runs=5)
    measure("check: the whole course", "check", work, "--only", ",".join(everything), runs=2)
    watch(work)
    grade("one student, drawing a bank for the whole course", work.parent, ",".join(everything), "--seed", 5)
    measure("handout", "handout", folder / "handout")
    measure("nbgrader", "nbgrader", folder / "nbgrader", "--assignment", "lab")
    measure("gradescope", "gradescope", folder / "autograder.zip")
    measure("init", "init", folder / "mine")
    measure("handout: the first of that course", "handout", folder / "mine-handout", "--course", folder / "mine")
    measure("audit", "audit")


def watch(work: Path) -> None:
    """Time from a save that changes one answer to the finished screen."""
    line, source, times = ["logitlab", "check", work, "--watch"], work.read_text(encoding="utf-8"), []
    with subprocess.Popen(line, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as process:
        for save in range(21):
            start = time.perf_counter()
            if save:
                work.write_text(f"{source}\ndef odds_ratio(w, delta):\n    return w + {save}\n", encoding="utf-8")
            next(row for row in process.stdout or () if "Checked at" in row)
            times.append(time.perf_counter() - start)
        process.terminate()
    work.write_text(source, encoding="utf-8")
    show("check --watch: from a save to its verdict, the median", statistics.median(times[1:]))


def classes(folder: Path) -> None:
    core, everything = names("core"), names(None)
    grade("200 right, core", write_scripts(right_class(core, 200), folder / "right"), "core")
    grade("the same again, unchanged", folder / "right", "core")
    grade("200 with every answer wrong, core", write_scripts(wrong_class(core, 200), folder / "wrong"), "core")
    with zipfile.ZipFile(folder / "canvas.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number, student in enumerate(right_class(core, 200), 1000):
            archive.writestr(f"doe{student.id}_{number}_{7 * number}_lab.ipynb", student.notebook)
    grade("200 right notebooks in a Canvas zip, core", folder / "canvas.zip", "core")
    whole = write_scripts(right_class(everything, 50), folder / "whole")
    grade("50 right, the whole course", whole, ",".join(everything))


def scale(folder: Path) -> None:
    for size in (300, 3000):
        students = right_class(names("core"), size, spoil_every=10)
        grade(f"{size}, core", write_scripts(students, folder / f"class{size}"), "core")


def cluster(folder: Path) -> None:
    from distributed import LocalCluster

    work = write_scripts(right_class(names("core"), 300, spoil_every=10), folder / "sent")
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as nodes:
        scheduler, command = time.process_time(), os.times()
        grade("300, core, on two Dask workers", work, "core", "--cluster", nodes.scheduler_address)
        show("  CPU time of the command", sum(os.times()[2:4]) - sum(command[2:4]))
        show("  CPU time of the scheduler", time.process_time() - scheduler)


def reports(folder: Path) -> None:
    from playwright.sync_api import sync_playwright

    chosen = [name for name in names("core") if name != "train_and_evaluate"]
    for size in (100, 1000):
        work = write_scripts(mixed_class(chosen, size), folder / f"mixed{size}")
        out = grade(f"{size} mixed, nine exercises", work, ",".join(chosen))
        measure(f"report: {size}", "report", out)
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            start = time.perf_counter()
            page.goto((out / "report.html").as_uri())
            page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
            show(f"opening that report: {size}", time.perf_counter() - start)


def main() -> None:
    parts = {part.__name__: part for part in (commands, classes, reports, scale, cluster)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    with TemporaryDirectory() as folder:
        for name in parser.parse_args().parts:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
