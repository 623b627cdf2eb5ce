"""What a run of `grade` adds to the marks: the roster, the decisions file and the history."""

from dataclasses import dataclass, replace
from pathlib import Path

from logitlab.gradebook import history
from logitlab.gradebook.decisions import Decisions, read_decisions, write_template
from logitlab.gradebook.grades_csv import require_own_grades_csv
from logitlab.gradebook.overrides import pin_overrides
from logitlab.gradebook.people import ClassList
from logitlab.gradebook.roster import enrol
from logitlab.grading.records import with_entry
from logitlab.intake import Entry
from logitlab.results import Exercise, Results, Student


@dataclass(frozen=True)
class Recorder:
    folder: Path
    roster: ClassList | None
    decisions: Decisions

    @staticmethod
    def open(folder: Path, roster: ClassList | None, entries: list[Entry], exercises: list[Exercise]) -> "Recorder":
        """Call before grading: whatever would stop the run at its end is reported now."""
        require_own_grades_csv(folder)
        unmarked = [with_entry(Student(entry.id, 0.0, 0.0, [], {}), entry) for entry in entries]
        return Recorder(folder, roster, read_decisions(folder, exercises, enrol(unmarked, roster, exercises)))

    def save(self, graded: Results, earlier: Results | None) -> history.Changes | None:
        """Write `results.json`. For a regrade, return what changed."""
        students = enrol(graded.students, self.roster, graded.exercises)
        results = replace(graded, students=pin_overrides(students, self.decisions.overrides, earlier))
        kept = history.keep_earlier(self.folder, earlier, results) if earlier else None
        results.save(self.folder)
        write_template(self.folder)
        return history.changes(earlier, results, kept) if earlier else None
