"""What `nbgrader_config.py` installs.

nbgrader has no setting for this. Before any preprocessor runs, it has skipped a student whose notebook has another
name, or failed on a damaged one. So the two entry points are wrapped, and other assignments pass straight through.
"""

import glob
from functools import cache
from pathlib import Path

from nbgrader.apps.exportapp import ExportApp
from nbgrader.converters import Autograde, NbGraderException
from nbgrader.plugins import ExportPlugin
from nbgrader.utils import temp_attrs

from logitlab.errors import KitFault, UsageError
from logitlab.integrations.nbgrader.record import is_ours, our_assignments
from logitlab.portable.text import printable

_stock_autograde, _stock_export = Autograde.start, ExportApp.start


@cache
def install() -> None:
    Autograde.start, ExportApp.start = _autograde, _export


def _autograde(converter: Autograde) -> None:
    """The assignment's name may be a pattern, which matches some of ours and some of the course's own."""
    from logitlab.integrations.nbgrader.folders import find_folders

    coursedir, root = converter.coursedir, Path(converter.coursedir.root)
    folders = find_folders(coursedir, coursedir.assignment_id, coursedir.student_id) if our_assignments(root) else []
    names = sorted({folder.assignment for folder in folders})
    if not any(is_ours(root, name) for name in names):
        _stock_autograde(converter)
        return
    from logitlab.integrations.nbgrader.autograde import autograde

    failures = []
    for name in names:
        with temp_attrs(coursedir, assignment_id=glob.escape(name)):
            try:
                if is_ours(root, name):
                    autograde(converter, name, [folder for folder in folders if folder.assignment == name])
                else:
                    _stock_autograde(converter)
            except NbGraderException as error:
                failures.append(str(error))
            except (UsageError, KitFault) as error:
                failures.append(printable(str(error)))
                converter.log.error("%s", failures[-1])
    if failures:
        raise NbGraderException("\n".join(failures))


def _export(app: ExportApp) -> None:
    """nbgrader would export an exercise that has no mark as 0."""
    from logitlab.integrations.nbgrader.scores import left_without_marks
    from logitlab.records.text import listed

    chosen = ExportPlugin(parent=app)
    assignments, students = set(map(str, chosen.assignment)), set(map(str, chosen.student))
    for name in our_assignments(Path(app.coursedir.root)):
        if name in assignments or not assignments:
            ungraded, waiting = (printable(listed(ids)) for ids in left_without_marks(app.coursedir, name, students))
            if waiting:
                app.log.warning("%s is not autograded yet, and is exported as 0, for: %s", name, waiting)
            if ungraded:
                advice = "Run `nbgrader autograde` again, or give those exercises a manual score."
                app.fail("Nothing was exported: %s is UNGRADED, not 0, for: %s. %s", name, ungraded, advice)
    _stock_export(app)
