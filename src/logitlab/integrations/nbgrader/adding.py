"""Add an assignment to an nbgrader course, which is made if need be. The gradebook is left to nbgrader."""

import re
import time
from contextlib import chdir
from pathlib import Path

from nbgrader.apps.baseapp import NbGrader
from nbgrader.preprocessors import ClearSolutions

from logitlab.assignments import open_assignment
from logitlab.errors import UsageError
from logitlab.files import write_atomically
from logitlab.integrations.nbgrader.record import AssignmentRecord, is_ours, record_folder
from logitlab.integrations.nbgrader.source import source_notebook

CONFIG = "nbgrader_config.py"
HOOK = "logitlab.nbgrader.hooks"
# If the import were left to fail, nbgrader would drop the whole config and carry on.
HOOK_LINES = f"""
# Grade the assignments that `logitlab nbgrader` added in logitlab's sandbox. Others are not affected.
try:
    import {HOOK}
except ImportError as error:
    import warnings

    warnings.warn(f"logitlab's assignments cannot be graded: {{error}}")
else:
    {HOOK}.install()
"""


def add_assignment(
    folder: Path, name: str, course: Path | None, only: str | None, seed: int | None, sandbox: bool, force: bool
) -> tuple[Path, bool]:
    """Return the source notebook, and whether it was written. An option that is None keeps its recorded value."""
    if not re.fullmatch(r"\w[\w .-]{0,99}(?<![ .])", name):
        raise UsageError(
            f"--assignment {name!r}: use up to 100 letters, digits, spaces, dots, hyphens and underscores."
        )
    app = _load_config(folder)
    root = Path(app.coursedir.root)
    source = Path(app.coursedir.format_path(app.coursedir.source_directory, ".", name))
    notebook = source / f"{name}.ipynb"
    earlier = AssignmentRecord.load(root, name) if is_ours(root, name) else None
    if not earlier and source.exists() and any(source.iterdir()) and not (force and _was_ours(notebook)):
        raise UsageError(f"{source} holds an assignment that logitlab has no record of. Choose another --assignment.")

    if earlier:
        course, only = course or earlier.course_folder(root), earlier.only if only is None else only
        same_course = (course and course.resolve()) == earlier.course_folder(root.resolve())
        seed = earlier.seed if seed is None and same_course else seed
    assignment = open_assignment(course, only, seed, banks=record_folder(root, name))
    points = {task.name: task.points for task in assignment.tasks}
    record = AssignmentRecord(_portable(course, root) if course else None, points, assignment.seed, sandbox)
    is_copy = earlier and not earlier.course and open_assignment(course).bank.digest == open_assignment().bank.digest
    differs = earlier and (earlier.points != points or earlier.course != record.course and not is_copy)
    if differs and notebook.exists() and not force:
        raise UsageError(f"{notebook} has another course, other exercises or other points. Replace it with --force.")

    text = None
    if force or not notebook.exists():
        solutions = ClearSolutions(parent=app)
        text = source_notebook(assignment, solutions.begin_solution_delimeter, solutions.end_solution_delimeter)
    _add_hook(folder, is_new=not app.coursedir.course_id and not (root / "gradebook.db").exists())
    record.save(root, name)
    if text:
        if notebook.exists() and (old := notebook.read_bytes()) != text.encode():
            write_atomically(record_folder(root, name) / f"replaced-{time.time_ns()}.ipynb", old)
        write_atomically(notebook, text)
    return notebook, bool(text)


def _load_config(folder: Path) -> NbGrader:
    """Read the config as a command that is run in `folder` would."""
    app = NbGrader(raise_config_file_errors=True)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    try:
        with chdir(folder):
            app.initialize(["--quiet"])
    except Exception as error:
        raise UsageError(f"nbgrader cannot load {folder / CONFIG}: {type(error).__name__}: {error}") from error
    if not (folder / CONFIG).exists() and Path(app.coursedir.root).resolve() != folder.resolve():
        raise UsageError(f"Your Jupyter config puts nbgrader's course in {app.coursedir.root}. Name that folder.")
    return app


def _add_hook(folder: Path, is_new: bool) -> None:
    """Only append, so that the file keeps its encoding, its line ends, its owner and its links."""
    path, lines = folder / CONFIG, HOOK_LINES
    try:
        with path.open("a+b") as file:
            file.seek(0)
            config = file.read()
            if re.search(rb"(?m)^\s*" + re.escape(HOOK.encode()) + rb"\.install\(", config):
                return
            if is_new and not config:
                course_id = re.sub(r"[^A-Za-z0-9_.-]+", "-", folder.resolve().name)
                lines = f'c = get_config()\nc.CourseDirectory.course_id = "{course_id}"\n{lines}'
            lines = f"\n{lines}" if config else lines
            file.write(lines.replace("\n", "\r\n" if b"\r\n" in config else "\n").encode())
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from error


def _was_ours(notebook: Path) -> bool:
    return notebook.is_file() and b'"logitlab": {' in notebook.read_bytes()


def _portable(course: Path, root: Path) -> str:
    """A course that lies within nbgrader's moves with it."""
    course, root = course.resolve(), root.resolve()
    return (course.relative_to(root) if course.is_relative_to(root) else course).as_posix()
