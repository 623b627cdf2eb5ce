"""What a run of `grade` adds to the marks: the earlier rows, the roster, the decisions file and the history."""

from dataclasses import replace
from pathlib import Path

from logitlab.errors import UsageError
from logitlab.intake import Entry
from logitlab.records import history
from logitlab.records.decisions_file import read_decisions, write_template
from logitlab.records.grades_csv import require_own_grades_csv
from logitlab.records.identity import described
from logitlab.records.journal import Journal
from logitlab.records.marks import GradedWork
from logitlab.records.memory import Memory
from logitlab.records.overrides import pin_overrides
from logitlab.records.results import Results
from logitlab.records.results_file import save_results
from logitlab.records.roster import enrol, enrol_as_before
from logitlab.records.students import Student
from logitlab.records.text import counted, listed
from logitlab.records.turnover import Removal, turnover


class Recorder:
    """Make it before grading: whatever would stop the run at its end is reported now."""

    def __init__(
        self, folder: Path, memory: Memory, journal: Journal, blank: Results, entries: list[Entry], removal: Removal
    ) -> None:
        require_own_grades_csv(folder)
        self._folder, self._memory, self._blank, self._entries = folder, memory, blank, entries
        self._earlier = earlier = journal.earlier
        rows = earlier.students if earlier else []
        unmarked = [Student.of(entry, GradedWork({})) for entry in entries]
        if not memory.roster_is_lost:
            rows = [replace(row, enrolment=None) for row in rows if row.work.submitted or memory.roster]
        self._turnover = turnover(rows, unmarked, entries, memory.roster, removal)
        self._kept = (
            [self._carried(row, earlier) for row in self._turnover.kept if row.work.submitted] if earlier else []
        )
        if earlier and self._kept:
            self._require_same_work(earlier)
        everyone = self._whole_class(unmarked)
        self._decisions = read_decisions(folder, blank.exercises, everyone)
        begun = [] if removal.others else [*(earlier.unfinished if earlier else []), *journal.begun]
        self._unfinished = sorted(
            set(begun) - {each for row in everyone if row.work.submitted for each in row.person.ids}
        )
        named = {row.id: row for row in everyone}
        kept = f"Kept from earlier runs ({len(self._kept)}): {listed([described(named[row.id]) for row in self._kept])}"
        self.remarks = [*memory.remarks, *[kept] * bool(self._kept), *self._turnover.twins(unmarked)]
        if not earlier:  # otherwise the options of a run that is stopped are not kept, as it may have been a slip
            memory.save()

    def save(self, graded: dict[str, GradedWork]) -> history.Changes | None:
        """Write `results.json`, given each entry's work by its id. For a regrade, return what changed."""
        earlier, chosen = self._earlier, self._memory.options.chosen is not False
        students = self._whole_class([Student.of(entry, graded[entry.id]) for entry in self._entries])
        pins = pin_overrides(students, self._decisions.overrides, earlier)
        results = replace(self._blank, students=students, chosen=chosen, unfinished=self._unfinished, pins=pins)
        results = replace(results, has_roster=bool(self._memory.roster) or self._memory.roster_is_lost)
        copy = history.keep_earlier(self._folder, earlier, results) if earlier else None
        self._memory.save()
        save_results(results, self._folder)
        write_template(self._folder)
        return history.changes(earlier, results, copy) if earlier else None

    def _whole_class(self, new: list[Student]) -> list[Student]:
        replaced, exercises = self._turnover.replaced, self._blank.exercises
        rows = [_succeeding(row, replaced[row.id]) for row in new]
        if self._memory.roster_is_lost:
            absent = [row for row in self._turnover.kept if not row.work.submitted]
            return enrol_as_before(rows, replaced, [*self._kept, *absent], exercises)
        return enrol([*rows, *self._kept], self._memory.roster, exercises)

    def _carried(self, row: Student, earlier: Results) -> Student:
        basis = row.work.stale or earlier.basis
        return replace(row, work=replace(row.work, stale="" if basis == self._blank.basis else basis))

    def _require_same_work(self, earlier: Results) -> None:
        before, now = ({each.name: each.points for each in results.exercises} for results in (earlier, self._blank))
        was, assignment = self._memory.before.assignment, self._memory.options.assignment
        if differing := [name for name in before | now if before.get(name) != now.get(name)]:
            cause = f"the exercises or their points differ ({listed(differing)})"
        elif was and assignment and was != assignment:
            cause = f"the assignment was {was}, not {assignment}"
        else:
            return
        raise UsageError(
            f"{self._folder} has {counted(len(self._kept), 'student')} whom this class does not hold "
            f"({listed([row.id for row in self._kept])}), and their marks cannot be kept: {cause}. "
            "Grade everyone's work together, choose another --out, or give them up with --remove-others."
        )


def _succeeding(new: Student, replaced: list[Student]) -> Student:
    """Note the ids of the rows that a new one replaces, and the points of theirs that it lacks."""
    former = sorted({each for old in replaced for each in old.person.ids} - {new.id})
    had = {name for old in replaced for name, mark in old.work.marks.items() if mark.score or name in old.receipt.lost}
    lost = [name for name, mark in new.work.marks.items() if mark.status == "missing" and name in had]
    return replace(new, person=replace(new.person, former_ids=former), receipt=replace(new.receipt, lost=lost))
