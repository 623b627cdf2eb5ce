"""Pairs worth a look: submissions that share rare code or rare wrong values, and copies of the solutions.

Only what is rare is indexed, and rare means a bounded number of students, so the cost is linear in the class.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, combinations, product
from typing import NamedTuple

from logitlab import tokens
from logitlab.gradebook import Gradebook
from logitlab.results import Mark

SOLUTIONS = -1  # stands where a student's index would

# An amount is a number of rare runs, which is about as many tokens.
SHORT = 30  # tokens; a right answer below this is alike by nature
TRIVIAL = 10  # and so is a wrong one below this
ALIKE = 0.4  # the share of the shorter answer's runs that a match has in the other
ALIKE_SOLUTION = 0.7  # and of the longer one's, since a solution is what a good answer tends to
WRONG_VALUES = 30  # the amount that the same rare wrong values count for
ENOUGH = 60  # to list a pair that matches in several answers,
ENOUGH_SHARE = 1 / 3  # if that is this much of all that is rare in one of the two
PLENTY = 100  # to list a pair for one answer, or a submission for its likeness to the solutions


class Match(NamedTuple):
    exercise: str
    amount: float
    same_values: bool = False


@dataclass(frozen=True)
class Pair:
    first: int  # an index into the gradebook's rows
    second: int  # another, or SOLUTIONS
    matches: list[Match]  # the strongest first

    @property
    def amount(self) -> float:
        return sum(match.amount for match in self.matches)


def pairs_worth_a_look(gradebook: Gradebook) -> list[Pair]:
    """Return the strongest first."""
    matches: dict[tuple[int, int], list[Match]] = defaultdict(list)
    rare_amounts: dict[int, float] = defaultdict(float)
    for exercise in gradebook.results.exercises:
        name = exercise.name
        marks = {i: mark for i, row in enumerate(gradebook.rows) if (mark := row.student.exercises[name]).code}
        answers = Answers(marks, gradebook.results.solution_hashes.get(name, []))
        code, values = dict(answers.shared_code()), set(answers.shared_values())
        for pair in code.keys() | values:
            matches[pair].append(Match(name, code.get(pair, 0) + WRONG_VALUES * (pair in values), pair in values))
        for student, amount in answers.rare_amounts():
            rare_amounts[student] += amount
    pairs = (Pair(*pair, sorted(found, key=lambda match: -match.amount)) for pair, found in matches.items())
    listed = (pair for pair in pairs if _is_telling(pair, min(rare_amounts[pair.first], rare_amounts[pair.second])))
    return sorted(listed, key=lambda pair: (-pair.amount, pair.first, pair.second))


def _is_telling(pair: Pair, rare_amount: float) -> bool:
    if pair.second == SOLUTIONS:
        return pair.amount >= PLENTY
    slips = sum(match.same_values for match in pair.matches)
    if pair.matches[0].amount >= PLENTY or slips > 1:
        return True
    return pair.amount >= ENOUGH and (slips > 0 or len(pair.matches) > 1 and pair.amount >= ENOUGH_SHARE * rare_amount)


class Answers:
    """The class's answers to one exercise. Those of the same shape are compared once."""

    def __init__(self, marks: dict[int, Mark], solution: Collection[int]) -> None:
        self._marks, self._solution = marks, set(solution)
        self._most = min(max(len(marks) // 5, 3), 12)  # what more students than this write is not rare
        shape_of = cache(tokens.shape)
        self._shapes = {student: shape_of(mark.code) for student, mark in marks.items()}
        self._writers: dict[str, list[int]] = defaultdict(list)
        for student, shape in self._shapes.items():
            self._writers[shape].append(student)
        known: dict[str, str] = {}  # so that equal runs share their memory
        self._runs = {s: tuple(map(known.setdefault, runs, runs)) for s in self._writers for runs in [tokens.runs(s)]}
        # A run counts in full if two students wrote it, and less for each further one.
        size = max(len(marks), 2) + 1
        weights = [min(1, math.log(size / count) / math.log(size / 2)) for count in range(1, self._most + 1)]
        self._rare = {run: weights[count - 1] for run, count in self._uses(self._runs).items() if count <= self._most}

    def rare_amounts(self) -> Iterator[tuple[int, float]]:
        for shape, runs in self._runs.items():
            amount = self._amount(runs)
            yield from ((student, amount) for student in self._telling_writers(shape))

    def shared_code(self) -> Iterator[tuple[tuple[int, int], float]]:
        copies = self._like_the_solution()
        elsewhere = self._uses(self._runs.keys() - copies.keys()) if copies else {}
        for shape, shared in copies.items():  # however many copied it, a solution's run is rare if the others lack it
            amount = sum(elsewhere.get(run, 0) <= self._most for run in shared)
            yield from (((student, SOLUTIONS), amount) for student in self._telling_writers(shape) if amount)

        earlier: dict[str, list[str]] = defaultdict(list)  # the shapes that hold each rare run
        for shape, runs in self._runs.items():
            writers = self._telling_writers(shape)
            if shape in copies or not writers or not (rare := self._rare.keys() & runs):
                continue
            yield from ((pair, self._amount(rare)) for pair in combinations(writers, 2))
            holders = [earlier[run] for run in rare]
            for other, count in Counter(chain.from_iterable(holders)).items():
                if count >= tokens.RUN:
                    shared = set(runs).intersection(self._runs[other])
                    if len(shared) >= ALIKE * min(len(runs), len(self._runs[other])):
                        amount_shared = self._amount(shared)
                        for a, b in product(writers, self._telling_writers(other)):
                            yield (min(a, b), max(a, b)), amount_shared
            for shapes in holders:
                shapes.append(shape)

    def shared_values(self) -> Iterator[tuple[int, int]]:
        """A named pitfall is one that many fall into unaided, and an exception returns no values."""
        groups = defaultdict(list)
        for student, mark in self._marks.items():
            unnamed = mark.status == "failed" and mark.fingerprint and not mark.pitfalls
            if unnamed and len(self._shapes[student]) >= TRIVIAL:
                groups[mark.fingerprint].append(student)
        for students in groups.values():
            if len(students) <= self._most:
                yield from combinations(students, 2)

    def _like_the_solution(self) -> dict[str, set[str]]:
        """Return the shapes that match the solution, each with the runs that it shares."""
        held = {run for run in set().union(*self._runs.values()) if tokens.run_hash(run) in self._solution}
        return {
            shape: shared
            for shape, runs in self._runs.items()
            if (shared := held.intersection(runs))
            and len(shared) >= ALIKE_SOLUTION * max(len(runs), len(self._solution))
        }

    def _telling_writers(self, shape: str) -> list[int]:
        writers = self._writers[shape]
        if len(shape) >= SHORT:
            return writers
        return [student for student in writers if len(shape) >= TRIVIAL and self._marks[student].status != "passed"]

    def _uses(self, shapes: Iterable[str]) -> Counter[str]:
        """Count the students who wrote each run, as far as is needed to tell whether it is rare."""
        repeated = (self._runs[shape] * min(len(self._writers[shape]), self._most + 1) for shape in shapes)
        return Counter(chain.from_iterable(repeated))

    def _amount(self, runs: Iterable[str]) -> float:
        return math.fsum(filter(None, map(self._rare.get, runs)))


def shared_lines(code: str, others: Collection[int]) -> set[int]:
    """Return the lines, counted from 0, that lie mostly within runs whose hashes are in `others`."""
    shape, lines = tokens.shape(code), tokens.symbol_lines(code)
    starts = (i for i in range(len(shape) - tokens.RUN + 1) if tokens.run_hash(shape[i : i + tokens.RUN]) in others)
    covered = Counter(lines[i] for i in {start + step for start in starts for step in range(tokens.RUN)})
    return {line for line, length in Counter(lines).items() if covered[line] >= 0.7 * length}
