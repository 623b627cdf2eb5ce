"""Time every command on small and large inputs, with the peak memory of all its processes together."""

import argparse
import shutil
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

from logitlab.course import open_assignment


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
    print(f"{label:58}{min(times):8.2f} s" + (f"{peak / 2**20:7.0f} MB" if min(times) > 3 else ""), flush=True)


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
    grade("one student, drawing a bank for the whole course", work.parent, ",".join(everything), "--seed", 5)
    measure("handout", "handout", folder / "handout")
    measure("audit", "audit")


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
            print(f"{f'opening that report: {size}':58}{time.perf_counter() - start:8.2f} s", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (commands, classes, reports, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    with TemporaryDirectory() as folder:
        for name in parser.parse_args().parts:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
