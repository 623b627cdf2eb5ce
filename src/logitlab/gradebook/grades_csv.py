"""`grades.csv`: a row a student, a column an exercise."""

import csv
import io
from pathlib import Path

from logitlab.files import write_atomically
from logitlab.gradebook.book import Gradebook

FILE_NAME = "grades.csv"


def write_grades_csv(gradebook: Gradebook, folder: Path) -> None:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["id", *(exercise.name for exercise in gradebook.exercises), "earned", "final"])
    writer.writerows([row.student.id, *row.scores.values(), row.earned, row.final] for row in gradebook.rows)
    write_atomically(folder / FILE_NAME, text.getvalue())
