"""The statements that did not run to their end, and what followed from them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from .. import versions
from ..answers import remarks
from ..answers.statements import IMPORTS, Statement
from ..answers.uses import Uses
from ..answers.work import Strength, Work
from ..checking.calling import Failure
from ..feedback import Remark

ABSENT_NAME = re.compile(r"(?:name|has no attribute) '(\w+)'")
MOST_REMARKS = 2


class Causes:
    def __init__(self, work: Work) -> None:
        self._work, self._at = work, partial(remarks.pointing_at, work)
        self.skipped: dict[Statement, Failure] = {}
        self._setters: dict[str, Statement] = {}  # the first to fail, for each name
        stars = {origin for script in work.scripts for s in script.binders.get("*", []) for _, origin in s.imports}
        self._has_numpys_names = not stars.isdisjoint(["numpy.*", "pylab.*", "matplotlib.pylab.*"])

    def note(self, statement: Statement, failure: Failure | None) -> None:
        self.skipped.pop(statement, None)
        if failure:
            self.skipped[statement] = failure
            for name in statement.binds:
                self._setters.setdefault(name, statement)

    def describe(self, error: BaseException) -> Failure:
        """A name that is absent because an import failed needs what that import needed."""
        failure = Failure.of(error, self._work.locate)
        needs = self.skipped[setter].needs if (setter := self._failed_setter(failure)) else ""
        if isinstance(error, NameError) and self._has_numpys_names:
            needs = needs or versions.raised_for(AttributeError(f"module 'numpy' has no attribute {error.name!r}"))
        return replace(failure, needs=failure.needs or needs)

    def notes(self) -> list[str]:
        """Name each skipped statement, but only count those that failed for want of what another would have set."""
        ordered = sorted(self.skipped.items(), key=lambda item: (item[0].file, item[0].index))
        first = [
            (statement, failure) for statement, failure in ordered if self._failed_setter(failure) in (None, statement)
        ]
        place, later = self._work.place_of, len(ordered) - len(first)
        notes = [f"{place(statement, quote=False)} {failure.summary}, and was skipped" for statement, failure in first]
        return notes + [f"Statements that then lacked a name, and were skipped too: {later}"] * bool(later)

    def on_versions(self, uses: Uses) -> list[Remark]:
        answer = uses.answer
        if answer.strength == Strength.DEFINED and (failure := self.skipped.get(statement := answer.statements[0])):
            text = f"The last definition of {answer.name} {failure.summary}, so an earlier one was marked"
            return [self._at(statement, text)]
        return list(remarks.on_versions(self._work, answer))

    def that_matter(self, uses: Uses) -> list[Statement]:
        """Return the skipped statements that would have defined the answer, or set or changed what it uses."""
        names, own = uses.names - {uses.answer.name}, uses.answer.statements
        return [s for s in self.skipped if s in own or s.binds & names or s.changes & uses.variables]

    def silent_needs(self, uses: Uses) -> list[str]:
        """A skipped import shows as a NameError, but a skipped assignment may only change the values."""
        failures = (self.skipped[s] for s in self.that_matter(uses) if not isinstance(s.node, IMPORTS))
        return [failure.needs for failure in failures if failure.needs]

    def explain(self, uses: Uses, failure: Failure | None) -> list[Remark]:
        """Say what may lie behind a wrong answer, whose first exception is `failure`."""
        if failure and (direct := [*self._trace(failure), *self._unwritten_helpers(uses, failure)]):
            return direct
        return [
            self._at(statement, f"A line that it may need {self.skipped[statement].summary}, and was skipped")
            for statement in self.that_matter(uses)[:MOST_REMARKS]
        ]

    def why_not_defined(self, uses: Uses) -> list[Remark]:
        """Explain an answer that gave no function. Return nothing if its name was only ever a scratch value."""
        answer, work = uses.answer, self._work
        statement = next((s for s in answer.statements if s in self.skipped), None)
        if answer.strength == Strength.ASSIGNED and not (
            statement and statement.mentions & work.scripts[answer.home].functions.keys()
        ):
            return []
        if not statement:
            text = f"The definition of {answer.name} is never reached, or does not give a function"
            return [self._at(answer.statements[0], text)]
        failure = self.skipped[statement]
        return [self._at(statement, f"The definition of {answer.name} {failure.summary}"), *self._trace(failure)]

    def _trace(self, failure: Failure) -> Iterator[Remark]:
        """Trace an absent name back to the line that should have set it."""
        name, work = _absent_name(failure), self._work
        if script := next((script for script in work.scripts if name in script.broken), None):
            cause = remarks.syntax_error(work, script.number, *script.broken[name])
            yield Remark(f"{name} is not defined because Python cannot read its code:", cause)
        elif setter := self._failed_setter(failure):
            sets, summary = "sets" if name in setter.binds else "may set", self.skipped[setter].summary
            yield self._at(setter, f"{name} is not defined because the line that {sets} it {summary}")

    def _failed_setter(self, failure: Failure) -> Statement | None:
        if not (name := _absent_name(failure)):
            return None
        wanted = [name, "*"] if failure.kind == "NameError" else [name]
        return next((self._setters[each] for each in wanted if self._setters.get(each) in self.skipped), None)

    def _unwritten_helpers(self, uses: Uses, failure: Failure) -> Iterator[Remark]:
        unwritten = [name for name in uses.helpers if name not in self._work.answers]
        if failure.kind != "NotImplementedError":
            units = {f"module '{signature.unit}'" for signature in self._work.exercises.values()}
            is_ours = failure.kind != "AttributeError" or failure.message.startswith(tuple(units))  # not `np.sigmoid`
            unwritten = [name for name in unwritten if is_ours and name == _absent_name(failure)]
        if unwritten:
            yield Remark(f"Write {' and '.join(unwritten)} first: {uses.answer.name} builds on it.")


def _absent_name(failure: Failure) -> str:
    is_of_module = failure.kind == "AttributeError" and failure.message.startswith("module ")
    found = (
        ABSENT_NAME.search(failure.message) if failure.kind in ("NameError", "ImportError") or is_of_module else None
    )
    return found[1] if found else ""
