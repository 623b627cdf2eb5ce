"""Read a results folder, alter it, or make one up. No other test code writes `results.json`."""

import csv
import json
import shutil
from contextlib import contextmanager

from logitlab.records.gradebook import Gradebook
from logitlab.reports import write_reports
from tests.helpers.files import write

POINTS = 4.0


def results_in(out):
    return json.loads((out / "results.json").read_bytes())


def students_in(out):
    return {student["id"]: student for student in results_in(out)["students"]}


def statuses(student):
    return {name: mark["status"] for name, mark in student["exercises"].items()}


def passed(student):
    return {name for name, status in statuses(student).items() if status == "passed"}


def grades(out):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def column(out, name):
    return {student: row[name] for student, row in grades(out).items()}


def gradebook(out):
    return Gradebook.open(out)


@contextmanager
def _altering(out):
    yield (results := results_in(out))
    write(out / "results.json", json.dumps(results))


def alter_mark(out, student_id, exercise, **fields):
    with _altering(out) as results:
        student = next(student for student in results["students"] if student["id"] == student_id)
        student["exercises"][exercise] |= fields
        student["score"] = sum(mark["score"] for mark in student["exercises"].values())


def leave_ungraded(out, student_id, exercise):
    """Record what a fault of the kit leaves behind."""
    alter_mark(out, student_id, exercise, status="ungraded", score=0.0)


def as_the_first_release_wrote_it(out):
    shutil.rmtree(out / "remembered")
    with _altering(out) as results:
        del results["chosen"], results["unfinished"]
        for student in results["students"]:
            del student["own_name"], student["is_certain"], student["former_ids"], student["stale"], student["doubt"]


def mark(score=POINTS, **fields):
    return {"status": "passed" if score == POINTS else "failed", "score": score, "max_score": POINTS} | fields


def student(student_id, *marks, **fields):
    """A mark may be given as its score."""
    marks = {f"task_{n}": each if isinstance(each, dict) else mark(each) for n, each in enumerate(marks)}
    totals = {"score": sum(each["score"] for each in marks.values()), "max_score": POINTS * len(marks)}
    return {"id": student_id, **totals, "notes": [], "exercises": marks} | fields


def made_up(folder, students):
    """Write the results of a class that is slow or impossible to get by grading, and return its gradebook."""
    if any("on_roster" in each for each in students):
        students = [{"on_roster": True} | each for each in students]
    names = students[0]["exercises"] if students else ["task_0", "task_1"]
    digests = {"kit_digest": "a" * 64, "course_digest": "b" * 64, "bank_digest": "c" * 64}
    results = {
        "format": 1,
        "title": "A course",
        "seed": 0,
        "provenance": {"kit": "1.0", **digests, "libraries": {}, "confinement": "kernel"},
        "exercises": [{"name": name, "unit": "unit", "points": POINTS} for name in names],
        "students": students,
    }
    write(folder / "results.json", json.dumps(results))
    return gradebook(folder)


def report(folder, students, name="report.html"):
    """Return a page on a made-up class."""
    write_reports(made_up(folder, students), folder, anonymous=name != "report.html")
    return (folder / name).read_text(encoding="utf-8")
