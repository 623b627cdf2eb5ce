"""Results written directly, for the classes that are slow or impossible to get by grading."""

from logitlab.records.gradebook import Gradebook
from logitlab.records.results import GradedExercise, Mark, Provenance, Results, Student
from logitlab.reports import write_reports

POINTS = 4.0


def mark(score=POINTS, **fields):
    return Mark(**{"status": "passed" if score == POINTS else "failed", "score": score, "max_score": POINTS} | fields)


def student(student_id, *marks, **fields):
    """A mark may be given as its score."""
    marks = {f"task_{n}": each if isinstance(each, Mark) else mark(each) for n, each in enumerate(marks)}
    fields = {"notes": []} | fields
    return Student(student_id, sum(m.score for m in marks.values()), POINTS * len(marks), exercises=marks, **fields)


def save(folder, students):
    names = students[0].exercises if students else ["task_0", "task_1"]
    provenance = Provenance("1.0", "a" * 64, "b" * 64, "c" * 64, {}, "kernel")
    Results("A course", 0, provenance, [GradedExercise(name, "unit", POINTS) for name in names], students).save(folder)
    return Gradebook.open(folder)


def report(folder, students, name="report.html"):
    write_reports(save(folder, students), folder, anonymous=name != "report.html")
    return (folder / name).read_text(encoding="utf-8")
