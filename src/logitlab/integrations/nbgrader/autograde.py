"""`nbgrader autograde` for one of our assignments: the files as they were handed in, graded in the sandbox."""

import hashlib
import json
import shlex
from collections.abc import Sequence
from contextlib import chdir, suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.preprocessors import ExecutePreprocessor
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import AssignLatePenalties, SaveAutoGrades
from nbgrader.utils import is_grade, is_solution, is_task, rmtree
from traitlets import HasTraits, import_item

from logitlab.assignments import Assignment, open_assignment
from logitlab.errors import KitFault, UsageError
from logitlab.files import write_atomically
from logitlab.grading.marks import provenance_of
from logitlab.grading.worker import Job, Worker
from logitlab.intake import Entry
from logitlab.integrations.nbgrader.ahead import grading_ahead
from logitlab.integrations.nbgrader.folders import StudentFolders
from logitlab.integrations.nbgrader.marked import exercise_of, marked_notebook
from logitlab.integrations.nbgrader.record import RECORDS, AssignmentRecord, record_folder
from logitlab.integrations.nbgrader.scores import Scores, students_with_marks
from logitlab.integrations.nbgrader.source import TAG
from logitlab.portable.text import printable
from logitlab.records.marks import GradedWork
from logitlab.records.text import listed
from logitlab.sandbox.environment import declaration


def autograde(converter: Autograde, name: str, submissions: Sequence[StudentFolders]) -> None:
    """Grade what is new or changed, or with `--force` all. It raises at the end if anyone was left ungraded."""
    coursedir, root = converter.coursedir, Path(converter.coursedir.root)
    if not fnmatch(name, coursedir.notebook_id):
        raise UsageError(f"--notebook {coursedir.notebook_id} does not match {name}, the assignment's only notebook.")
    record = AssignmentRecord.load(root, name)
    assignment = open_assignment(record.course_folder(root), record.only, record.seed, record_folder(root, name))
    worker = Worker(assignment, ["kernel" if record.sandbox else "none"], _private_paths(coursedir))
    if not record.sandbox:
        converter.log.warning("%s was added with --no-sandbox: students' code can read and change this course.", name)
    with chdir(root), Gradebook(coursedir.db_url, coursedir.course_id) as gradebook:
        writer = GradebookWriter(converter, name, worker, gradebook)
        known = {student.id for student in gradebook.students}
        strangers = [each.student for each in submissions if not converter.create_student and each.student not in known]
        for student in strangers:
            converter.log.error("No student with ID '%s' exists in the database", printable(student))
        queue = [each for each in submissions if each.student not in strangers]
        graded = set() if converter.force else students_with_marks(gradebook, name)
        jobs = [Job(each.entry(), writer.last_digest(each) if each.student in graded else None) for each in queue]
        try:
            with grading_ahead(worker, jobs) as works:
                outcomes = zip(queue, jobs, works, strict=True)
                failed = [each.student for each, job, work in outcomes if not writer.enter(each, job.entry, work)]
        except UsageError as refusal:
            command = shlex.join(["logitlab", "nbgrader", str(root), "--assignment", name, "--no-sandbox"])
            raise UsageError(str(refusal).replace("pass --no-sandbox", f"run `{command}`")) from refusal
    if writer.needs:
        advice = (
            "To grade them, add the lines below to the course's course.toml; with no packages, their failures count. "
            "If you have none, run `logitlab init DIR --seed 0`, and `logitlab nbgrader` again with --course DIR."
        )
        converter.log.error("Some answers need what this machine lacks. %s\n%s", advice, declaration(writer.needs))
    if failed := strangers + failed:
        raise KitFault(f"{name}: {len(failed)} UNGRADED, not to be read as 0: {listed(failed)}")


class GradebookWriter:
    """Does for each graded student what nbgrader does after running their notebook."""

    def __init__(self, converter: Autograde, name: str, worker: Worker, gradebook: Gradebook) -> None:
        assignment, provenance = worker.assignment, provenance_of(worker.assignment, worker.confinements[0])
        self._converter, self._log, self._scores = converter, converter.log, Scores(gradebook, name)
        self.needs: set[str] = set()  # what answers have needed that this machine lacks
        self._released = _released_notebook(converter.coursedir, name)
        _require_same_points(name, self._released, self._scores.points, assignment)
        steps = (_instance(step, converter) for step in converter.autograde_preprocessors)
        self._steps = [step for step in steps if not isinstance(step, (ExecutePreprocessor, SaveAutoGrades))]
        setup = vars(provenance), self._released
        self._setup = hashlib.sha256(json.dumps(setup).encode()).hexdigest()

    def last_digest(self, folders: StudentFolders) -> str | None:
        """Return the digest of the work that was last graded, if all else that decides a mark is unchanged."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            stamp = json.loads(folders.notebook.read_bytes())["metadata"][TAG]
            return stamp["submission"] if stamp["setup"] == self._setup else None
        return None

    def enter(self, folders: StudentFolders, entry: Entry, work: GradedWork | None) -> bool:
        """Return whether the student now has all their marks. `work` is None if it has not changed."""
        who = printable(folders.student)
        if work is None:
            self._log.info("Skipping unchanged submission: %s", who)
            return True
        try:
            if folders.autograded.exists():
                rmtree(folders.autograded)
            self._enter(folders, entry, work)
        except Exception as error:
            cause = str(error) if isinstance(error, UsageError) else repr(error)
            self._log.error("%s is UNGRADED: %s", who, printable(cause))
            self._log.debug("The cause:", exc_info=True)
            self._scores.withdraw(folders.student)
            return False
        self.needs.update(*(mark.needs for mark in work.marks.values()))
        if faults := [mark.cause for mark in work.marks.values() if mark.status == "ungraded"]:
            self._log.error("%s is UNGRADED: %s", who, faults[0])
        else:
            self._log.info("Autograded %s: %g of %g", who, work.score, work.max_score)
        if not work.readable and work.notes:
            self._log.warning("%s: %s", who, printable(work.notes[0]))
        return not faults

    def _enter(self, folders: StudentFolders, entry: Entry, work: GradedWork) -> None:
        converter, name = self._converter, folders.assignment
        converter.notebooks = sorted(map(str, folders.submitted.glob("*.ipynb")))
        converter.run_pre_convert_hook()
        notebook = marked_notebook(self._released, work, entry)
        is_late = self._scores.save(folders.student, work, folders.timestamp(), notebook)
        ids = {"student": folders.student, "assignment": name, "notebook": name, "db_url": converter.coursedir.db_url}
        resources = {"nbgrader": ids, "unique_key": name, "metadata": {"name": name, "path": str(folders.autograded)}}
        for file, text in folders.receipts().items():
            write_atomically(folders.autograded / file, text)
        for step in self._steps:
            if is_late or type(step) is not AssignLatePenalties:  # which opens the gradebook anew to set no penalty
                notebook, resources = step(notebook, resources)
        notebook.metadata[TAG] = {"submission": work.digest if work.is_settled else None, "setup": self._setup}
        write_atomically(folders.notebook, json.dumps(notebook, indent=1))
        converter.set_permissions(name, folders.student)
        converter.run_post_convert_hook()


def _released_notebook(coursedir: CourseDirectory, name: str) -> nbformat.NotebookNode:
    path = Path(coursedir.format_path(coursedir.release_directory, ".", name), f"{name}.ipynb")
    try:
        notebook: nbformat.NotebookNode = nbformat.read(path, as_version=4)
    except (OSError, ValueError, nbformat.ValidationError) as error:
        raise UsageError(f"{path} cannot be read. Run `nbgrader generate_assignment --force` again.") from error
    return notebook


def _require_same_points(
    name: str, released: nbformat.NotebookNode, in_gradebook: dict[str, float], assignment: Assignment
) -> None:
    """Refuse unless the released notebook, the gradebook and the course give the same cells the same points."""
    cells = {cell.metadata.nbgrader.grade_id: cell for cell in released.cells if is_grade(cell) or is_task(cell)}
    if {id: cell.metadata.nbgrader.points for id, cell in cells.items()} != in_gradebook:
        raise UsageError(f"The gradebook and the released {name} differ. Run `nbgrader generate_assignment --force`.")
    tests = {id: exercise_of(cell) for id, cell in cells.items() if is_grade(cell) and not is_solution(cell)}
    if own := [id for id, exercise in tests.items() if not exercise]:
        raise UsageError(f"{name} runs no kernel, so its test cell {own[0]} needs an assignment of its own.")
    found = sorted((str(exercise), in_gradebook[id]) for id, exercise in tests.items())
    if found != (wanted := sorted((task.name, task.points) for task in assignment.tasks)):
        odd = min(set(found) ^ set(wanted) or {pair for pair in found if found.count(pair) > 1})[0]
        raise UsageError(
            f"The released {name} and its course differ on the exercise {odd} or its points. Set points in course.toml,"
            " and run `logitlab nbgrader` and `nbgrader generate_assignment`, both with --force."
        )


def _instance(step: Any, converter: Autograde) -> Any:
    """A preprocessor may be given by name, as a class, or as anything callable."""
    step = import_item(step) if isinstance(step, str) else step
    if not isinstance(step, type):
        return step
    return step(parent=converter) if issubclass(step, HasTraits) else step()


def _private_paths(coursedir: CourseDirectory) -> list[Path]:
    """Not the root itself, which may hold the Python environment. Nothing else in it is readable anyway."""
    steps = (getattr(coursedir, f"{step}_directory") for step in ("source", "submitted", "autograded", "feedback"))
    return [path for name in (*steps, RECORDS, "gradebook.db") if (path := Path(coursedir.root, name)).exists()]
