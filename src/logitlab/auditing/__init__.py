"""Test a course itself, through the same path that marks students."""

import ast
import doctest
import io
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from logitlab.assignments import Task, open_assignment
from logitlab.auditing.mistakes import general_mistakes, typo_in, verdict_on
from logitlab.auditing.mutants import mutants_of
from logitlab.auditing.strays import stray_faults
from logitlab.auditing.teaching import teaching_faults
from logitlab.authoring.building import stale_stubs
from logitlab.authoring.exercise import Exercise, described
from logitlab.authoring.loading import load_unit
from logitlab.grading import OWN_WORK
from logitlab.grading.grader import GraderOnDemand
from logitlab.grading.solutions import read_work
from logitlab.handout.contents import plots_of
from logitlab.intake import fetch, single_entry
from logitlab.portable.answers.uses import Uses
from logitlab.portable.feedback import as_text
from logitlab.portable.reading.model import Upload
from logitlab.records.marks import Mark
from logitlab.workers import run_all

MUTANT_SECONDS = 2.0  # some mutants never end
OPTION = re.compile(r"^[\s*-]*\(?([a-z])\) ", re.MULTILINE)  # "- (a) ..." or "a) ..."

COUNTS = (
    "exercises",
    "cases",
    "docstring examples run",
    "sound answers passed",
    "pitfalls",
    "mistakes caught and named",
    "unnamed faults caught",
    "mutants caught",
    "mutants listed as equivalent",
)


@dataclass
class Audit:
    counts: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)

    def expect(self, holds: bool, fault: str, count: str | None = None) -> None:
        if not holds:
            self.faults.append(fault)
        elif count:
            self.counts[count] += 1

    def summary(self) -> list[str]:
        return [*(f"{self.counts[name]:7} {name}" for name in COUNTS), f"{len(self.faults):7} faults"]


def audit_course(root: Path | None, only: str | None, seed: int | None) -> Audit:
    with TemporaryDirectory() as banks:
        assignment = open_assignment(root, only, seed, Path(banks))
    course = assignment.course
    stale = stale_stubs(course, assignment.units, assignment.catalogue)
    audit = Audit(faults=[f"{path} is out of date. Run `logitlab build`." for path in stale])
    audit.faults += [*teaching_faults(assignment), *stray_faults(assignment)]
    for unit in assignment.units:
        plots_of(assignment, unit)  # which refuses one that names no exercise
    parts = {task.name: part for task, part in run_all(_Auditor(assignment, OWN_WORK), assignment.tasks)}
    for task in assignment.tasks:
        audit.counts += parts[task.name].counts
        audit.faults += parts[task.name].faults
    audit.faults = [fault.replace(f"{course.root}{os.sep}", "") for fault in audit.faults]
    return audit


class _Auditor(GraderOnDemand):
    def __call__(self, task: Task) -> Audit:
        exercise = self._unit(task.listing.unit)[task.name]
        audit = self._audit(exercise, task)
        return replace(audit, faults=[f"{exercise.place}: {task.name}: {fault}" for fault in audit.faults])

    def _audit(self, exercise: Exercise, task: Task) -> Audit:
        scheme, audit = self.grader.scheme(task.name), Audit()
        verdict_of = partial(verdict_on, self.assignment.course, exercise, scheme)
        audit.counts.update(exercises=1, pitfalls=len(scheme.pitfalls), cases=sum(len(c.cases) for c in scheme.checks))

        solution = self._mark(self._folder("solutions"), task)
        audit.expect(solution.status == "passed", f"the solution does not pass:\n{as_text(solution.feedback)}")
        if self.assignment.course.stub_file(task.listing.unit).is_file():
            stub = self._mark(self._folder("exercises"), task)
            audit.expect(stub.status == "missing", f"the stub is {stub.status}. Run `logitlab build`.")
        _audit_examples(exercise, audit)
        for function in exercise.sound_answers:
            verdict = verdict_of(function)
            fault = f"the sound answer {described(function)} fails:\n{as_text(verdict.feedback)}"
            audit.expect(verdict.status == "passed", fault, "sound answers passed")
        for wrong in [*exercise.wrong_answers, *general_mistakes(exercise, scheme)]:
            verdict = verdict_of(wrong.function)
            named = set(wrong.pitfalls) <= set(verdict.pitfalls[:2])
            fault = f"{wrong} is {verdict.status}, as {verdict.pitfalls}. Add a case that tells it apart."
            count = "mistakes caught and named" if wrong.pitfalls else "unnamed faults caught"
            audit.expect(verdict.status != "passed" and named, fault, count)
            if failure := typo_in(wrong, scheme):
                audit.faults.append(f"{wrong} {failure.summary}, as it does on every case. Mend it.")
        if scheme.options:
            everything = verdict_of(lambda: set(scheme.options))
            audit.expect(bool(scheme.pitfalls) and not everything.credit, "it needs a false option.")
            shown = sorted(set(OPTION.findall(exercise.solution.__doc__ or "")))
            fault = f"its docstring has the options {shown}, but its solution and grader have {[*scheme.options]}."
            audit.expect(shown == [*scheme.options], fault)
        elif solution.status == "passed":
            self._audit_mutants(exercise, task, audit)
        return audit

    def _audit_mutants(self, exercise: Exercise, task: Task, audit: Audit) -> None:
        task = replace(task, limits=replace(task.limits, seconds=task.listing.seconds or MUTANT_SECONDS))
        survivors = []
        for name, upload in self._mutants(task):
            status = self._mark(upload, task).status
            if status == "passed":
                survivors.append(name)
                fault = f"the mutant `{name}` passes. Add a case that fails it, or list it with `.equivalent(...)`."
                audit.expect(name in exercise.equivalents, fault, "mutants listed as equivalent")
            else:
                audit.expect(status != "ungraded", f"the mutant `{name}` could not be graded.", "mutants caught")
        for name in exercise.equivalents.keys() - survivors:
            audit.faults.append(f"`{name}` is listed as equivalent, but is caught or does not exist. Remove it.")

    def _mutants(self, task: Task) -> Iterator[tuple[str, Upload]]:
        """Alter the solution and its private helpers in place, one change at a time."""
        work = read_work(self.assignment, self.assignment.course.root / "solutions")
        uses, files = Uses(work, work.answers[task.name]), self._folder("solutions").files
        for name in mutants_of([statement.node for statement in uses.own_statements]):
            trees = {script.path: ast.Module(script.source.cells[0].statements, []) for script in uses.scripts}
            data = {path: content for path, content in files.items() if not path.endswith(".py")}
            yield name, Upload({path: ast.unparse(tree).encode() for path, tree in trees.items()} | data)

    @cached_property
    def _unit(self) -> Callable[[str], dict[str, Exercise]]:
        return cache(lambda unit: {each.name: each for each in load_unit(self.assignment.course, unit)})

    @cached_property
    def _folder(self) -> Callable[[str], Upload]:
        return cache(lambda name: fetch(single_entry(self.assignment.course.root / name)))

    def _mark(self, upload: Upload, task: Task) -> Mark:
        return self.grader.mark(upload, [task]).marks[task.name]


def _audit_examples(exercise: Exercise, audit: Audit) -> None:
    function, output = exercise.solution, io.StringIO()
    test = doctest.DocTestParser().get_doctest(
        function.__doc__ or "", dict(function.__globals__), exercise.name, None, 0
    )
    result = doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE).run(test, out=output.write)
    audit.counts["docstring examples run"] += result.attempted - result.failed
    audit.expect(not result.failed, f"an example in the solution's docstring is wrong:\n{output.getvalue()}")
    audit.expect(bool(result.attempted or exercise.options), "the solution's docstring needs a `>>>` example.")
