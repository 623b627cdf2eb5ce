"""What the answers to one exercise have in common, and how surprising that is.

A surprise is minus the log of how often it happens in this class. Only what is rare is indexed, and rare means a
bounded number of students, so the cost is linear in the class.
"""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import chain, combinations, product
from typing import NamedTuple

from logitlab import tokens
from logitlab.records.marks import Mark

SOLUTIONS = -1  # stands where a student's index would

SHORT = 30  # tokens; a right answer below this is alike by nature
TRIVIAL = 10  # and so is a wrong one below this
ALIKE = 0.4  # the share of the shorter answer's runs that a match has in the other
ALIKE_SOLUTION = 0.7  # and of the longer one's, since a solution is what a good answer tends to
RUNS_A_CHOICE = 24  # runs overlap, so it takes this many to count as one choice of the writer's
SLIP_WEIGHT = 1.5  # people agree on a right answer more readily than on a wrong one
UNSEEN = 10  # students imagined beside the class, so that a tiny one still gives a share


class Overlap(NamedTuple):
    exercise: str
    surprise: float
    same_values: bool = False
    telling: bool = True  # False for short right answers, which are never shown and only back up other evidence


def log_pairs(size: int) -> float:
    return math.log(math.comb(size + UNSEEN, 2))


def surprise_of(holders: int, size: int) -> float:
    """How surprising it is that a given other student is among those who hold something."""
    return math.log((size + UNSEEN) / max(holders - 1, 1))


class ExerciseAnswers:
    """The class's answers to one exercise. Those of the same shape are compared once."""

    def __init__(self, exercise: str, marks: dict[int, Mark], solution: Collection[int]) -> None:
        self._exercise, self._marks = exercise, marks
        self._most = min(max(len(marks) // 5, 3), 12)  # what more students than this write is not rare
        shape_of = cache(tokens.shape)
        self._shapes = {student: shape_of(mark.code) for student, mark in marks.items()}
        self._writers: dict[str, list[int]] = defaultdict(list)
        for student, shape in self._shapes.items():
            self._writers[shape].append(student)
        known: dict[str, str] = {}  # so that equal runs share their memory
        self._runs = {s: tuple(map(known.setdefault, runs, runs)) for s in self._writers for runs in [tokens.runs(s)]}
        self._copies = self._find_copies(known, set(solution))
        wholes: dict[str, list[int]] = defaultdict(list)  # answers made of the same tokens, in any order and brackets
        for shape, writers in self._writers.items():
            if len(shape) >= TRIVIAL and shape not in self._copies:
                wholes["".join(sorted(shape.replace("(", "").replace(")", "")))] += writers
        self.wholes = [
            (students, Overlap(exercise, surprise, telling=all(map(self._is_telling, students))))
            for students, surprise in self._rated(wholes.values())
        ]

    def like_solution(self) -> list[int]:
        return [student for shape in self._copies for student in self._writers[shape]]

    def rare_matches(self) -> Iterator[tuple[tuple[int, int], Overlap]]:
        code = dict(self._shared_with_solution()) | self._damped(dict(self._shared_runs()))
        for pair, surprise in self._pairs_in((s, match.surprise) for s, match in self.wholes if match.telling):
            code[pair] = max(surprise, code.get(pair, 0))
        values = dict(self._pairs_in(self._rated(self._same_wrong_values())))
        for pair in code.keys() | values.keys():
            slip = values.get(pair, 0)  # the same code gives the same values, so the two do not add up
            yield pair, Overlap(self._exercise, max(code.get(pair, 0), slip * SLIP_WEIGHT), pair in values)

    def _shared_runs(self) -> Iterator[tuple[tuple[int, int], float]]:
        uses = self._uses(self._runs).items()
        rare = {run: surprise_of(n, len(self._marks)) / RUNS_A_CHOICE for run, n in uses if 1 < n <= self._most}
        earlier: dict[str, list[str]] = defaultdict(list)  # the shapes that hold each rare run
        for shape, runs in self._runs.items():
            writers = self._telling_writers(shape)
            if shape in self._copies or not writers or not (own := rare.keys() & runs):
                continue
            for pair in combinations(writers, 2):
                yield pair, sum(rare[run] for run in own)
            holders, every_run = [earlier[run] for run in own], set(runs)
            for other, count in Counter(chain.from_iterable(holders)).items():
                if count >= RUNS_A_CHOICE / 2:
                    shared = every_run.intersection(self._runs[other])
                    if len(shared) >= ALIKE * min(len(runs), len(self._runs[other])):
                        surprise = sum(rare[run] for run in shared & own)
                        for a, b in product(writers, self._telling_writers(other)):
                            yield (min(a, b), max(a, b)), surprise
            for shapes in holders:
                shapes.append(shape)

    def _damped(self, pairs: dict[tuple[int, int], float]) -> dict[tuple[int, int], float]:
        """Where many pairs share about as much, it is less of a surprise that one does."""
        ordered, every_pair = sorted(pairs.values()), log_pairs(len(self._marks))
        peers = {pair: len(ordered) - bisect_left(ordered, surprise / 2) for pair, surprise in pairs.items()}
        return {pair: min(s, every_pair - math.log(peers[pair]) + s / peers[pair]) for pair, s in pairs.items()}

    def _shared_with_solution(self) -> Iterator[tuple[tuple[int, int], float]]:
        """However many copied it, a solution's run is rare if the other answers lack it."""
        elsewhere = self._uses(self._runs.keys() - self._copies.keys() if self._copies else ())
        for shape, shared in self._copies.items():
            if count := sum(elsewhere[run] <= self._most for run in shared):
                surprise = count * surprise_of(2, len(self._marks)) / RUNS_A_CHOICE
                yield from (((student, SOLUTIONS), surprise) for student in self._telling_writers(shape))

    def _same_wrong_values(self) -> Collection[list[int]]:
        """A named pitfall is one that many fall into unaided, and an exception returns no values."""
        groups = defaultdict(list)
        for student, mark in self._marks.items():
            unnamed = mark.status == "failed" and mark.fingerprint and not mark.pitfalls
            if unnamed and len(self._shapes[student]) >= TRIVIAL:
                groups[mark.fingerprint].append(student)
        return groups.values()

    def _rated(self, groups: Collection[list[int]]) -> list[tuple[list[int], float]]:
        """Give each group its surprise, from the share of all pairs that agree on something at least as rare."""
        surprises, pairs = {}, 0
        for size, count in sorted(Counter(map(len, groups)).items()):
            pairs += count * math.comb(size, 2)
            surprises[size] = log_pairs(len(self._marks)) - math.log(max(pairs, 1))
        return [(sorted(students), surprises[len(students)]) for students in groups]

    def _pairs_in(self, groups: Iterable[tuple[list[int], float]]) -> Iterator[tuple[tuple[int, int], float]]:
        for students, surprise in groups:
            if len(students) <= self._most:
                yield from ((pair, surprise) for pair in combinations(students, 2))

    def _find_copies(self, every_run: Iterable[str], solution: set[int]) -> dict[str, set[str]]:
        """Return the shapes that match the solution, each with the runs that it shares."""
        held = {run for run in every_run if tokens.run_hash(run) in solution}
        return {
            shape: shared
            for shape, runs in self._runs.items()
            if (shared := held.intersection(runs)) and len(shared) >= ALIKE_SOLUTION * max(len(runs), len(solution))
        }

    def _telling_writers(self, shape: str) -> list[int]:
        return list(filter(self._is_telling, self._writers[shape]))

    def _is_telling(self, student: int) -> bool:
        return len(self._shapes[student]) >= (SHORT if self._marks[student].status == "passed" else TRIVIAL)

    def _uses(self, shapes: Iterable[str]) -> Counter[str]:
        """Count the students who wrote each run, as far as is needed to tell whether it is rare."""
        repeated = (self._runs[shape] * min(len(self._writers[shape]), self._most + 1) for shape in shapes)
        return Counter(chain.from_iterable(repeated))
