"""Marks in nbgrader's gradebook. They are set directly: nbgrader reads a cell with no output as full marks."""

import glob
from collections.abc import Collection
from datetime import datetime

from nbformat import NotebookNode
from nbgrader import api, utils
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.orm import Query

from logitlab.errors import UsageError
from logitlab.integrations.nbgrader.folders import find_folders
from logitlab.integrations.nbgrader.marked import exercise_of
from logitlab.records.marks import GradedWork


class Scores:
    """One assignment's part of an open gradebook. A student's marks are saved in one transaction."""

    def __init__(self, gradebook: api.Gradebook, name: str) -> None:
        self._gradebook, self._name = gradebook, name
        try:
            notebook = gradebook.find_notebook(name, name)
        except api.MissingEntry as error:
            raise UsageError(f"{name} is not in the gradebook. Run `nbgrader generate_assignment` first.") from error
        if others := [other.name for other in notebook.assignment.notebooks if other is not notebook]:
            raise UsageError(f"{name} runs no kernel, so its notebook {others[0]} needs an assignment of its own.")
        self.points = {cell.name: cell.max_score for cell in [*notebook.grade_cells, *notebook.task_cells]}
        cells = [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells]
        self._cell_names = {cell.id: cell.name for cell in cells}

    def save(self, student: str, work: GradedWork, timestamp: datetime | None, marked: NotebookNode) -> bool:
        """Return whether the work is late. Manual scores, comments and extra credit stay as they are."""
        cells = {cell.metadata.nbgrader.get("grade_id"): cell for cell in marked.cells if "nbgrader" in cell.metadata}
        submission = self._submission(student)
        submission.timestamp = timestamp
        [notebook] = submission.notebooks
        notebook.late_submission_penalty = None
        for grade in notebook.grades:
            cell = cells[self._cell_names[grade.cell_id]]
            if exercise := exercise_of(cell):
                mark = work.marks[exercise]
                grade.auto_score = None if mark.status == "ungraded" else mark.score
            elif utils.is_task(cell):
                continue
            else:
                grade.auto_score = 0 if _is_untouched(cell) else None
            grade.needs_manual_grade = grade.auto_score is None or grade.manual_score is not None
        for comment in notebook.comments:
            cell = cells.get(self._cell_names[comment.cell_id])
            comment.auto_comment = "No response." if cell and _is_untouched(cell) else None
        is_late = bool(submission.total_seconds_late > 0)
        self._gradebook.db.commit()
        return is_late

    def withdraw(self, student: str) -> None:
        """Leave a student with no automatic marks, rather than those of earlier work."""
        self._gradebook.db.rollback()
        for grade in self._submission(student).notebooks[0].grades:
            grade.auto_score, grade.needs_manual_grade = None, True
        self._gradebook.db.commit()

    def _submission(self, student: str) -> api.SubmittedAssignment:
        try:
            return self._gradebook.find_submission(self._name, student)
        except api.MissingEntry:
            self._gradebook.update_or_create_student(student)
            with self._gradebook.db.no_autoflush:  # or SQLAlchemy warns of nbgrader's half-built rows
                return self._gradebook.add_submission(self._name, student)


def students_with_marks(gradebook: api.Gradebook, name: str) -> set[str]:
    """Return those whose every exercise has an automatic score."""
    tests = _test_grades(gradebook, name)
    return _students(tests) - _students(tests.filter(api.Grade.auto_score.is_(None)))


def left_without_marks(coursedir: CourseDirectory, name: str, among: Collection[str]) -> tuple[list[str], list[str]]:
    """Return the students with an ungraded exercise, and those never autograded. An empty `among` means all."""
    with api.Gradebook(coursedir.db_url, coursedir.course_id) as gradebook:
        tests = _test_grades(gradebook, name)
        ungraded = _students(tests.filter(api.Grade.auto_score.is_(None), api.Grade.manual_score.is_(None)))
        waiting = {folders.student for folders in find_folders(coursedir, glob.escape(name), "*")} - _students(tests)
    return sorted(ungraded.intersection(among or ungraded)), sorted(waiting.intersection(among or waiting))


def _test_grades(gradebook: api.Gradebook, name: str) -> Query[tuple[str]]:
    """Return a query with a student's id for each grade of an exercise, as opposed to a cell marked by hand."""
    try:
        notebook = gradebook.find_notebook(name, name)
    except api.MissingEntry:
        tests = []
    else:
        answers = {cell.name for cell in notebook.solution_cells}
        tests = [cell.id for cell in notebook.grade_cells if cell.name not in answers]
    query: Query[tuple[str]] = (
        gradebook.db.query(api.SubmittedAssignment.student_id)
        .join(api.SubmittedNotebook, api.SubmittedNotebook.assignment_id == api.SubmittedAssignment.id)
        .join(api.Grade, api.Grade.notebook_id == api.SubmittedNotebook.id)
    )
    return query.filter(api.Grade.cell_id.in_(tests))


def _students(query: Query[tuple[str]]) -> set[str]:
    return {student for (student,) in query}


def _is_untouched(cell: NotebookNode) -> bool:
    return bool(utils.is_solution(cell) and cell.metadata.nbgrader.get("checksum") == utils.compute_checksum(cell))
