"""Pairs worth a look: submissions that agree more than chance explains, and copies of the solutions."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate

from logitlab import tokens
from logitlab.records.gradebook import Gradebook
from logitlab.reports.overlap import SOLUTIONS, ExerciseAnswers, Overlap, log_pairs, surprise_of

SOLUTION_CHOICES = 3  # rare choices in common with the solutions, to be listed
CLEAR = 3  # the strength that independent work seldom reaches
USUAL_SURPRISE = 1  # the mean of minus the log of a chance event's probability


@dataclass(frozen=True)
class Pair:
    first: int  # an index into the gradebook's rows
    second: int  # another, or SOLUTIONS
    matches: list[Overlap]  # the strongest first
    strength: float  # 0 is just enough to be listed

    @property
    def could_be_chance(self) -> bool:
        return self.second != SOLUTIONS and self.strength < CLEAR


def pairs_worth_a_look(gradebook: Gradebook) -> list[Pair]:
    """Return the strongest first."""
    size = sum(row.student.work.submitted for row in gradebook.rows)
    rare_matches: dict[tuple[int, int], list[Overlap]] = defaultdict(list)
    wholes: list[Overlap] = []  # what it says to have the same whole answer, for each that occurs
    written: dict[int, set[int]] = defaultdict(set)  # each student's, as indices into `wholes`
    answered, like_solution = Counter[int](), Counter[int]()
    for name in (exercise.name for exercise in gradebook.results.exercises):
        marks = {i: mark for i, row in enumerate(gradebook.rows) if (mark := row.student.work.marks[name]).code}
        answers = ExerciseAnswers(name, marks, gradebook.results.solution_hashes.get(name, []))
        answered.update(marks.keys())
        like_solution.update(answers.like_solution())
        for pair, match in answers.rare_matches():
            rare_matches[pair].append(match)
        for students, match in answers.wholes:
            for student in students:
                written[student].add(len(wholes))
            wholes.append(match)

    pairs = []
    for (first, second), matches in rare_matches.items():
        if second == SOLUTIONS:
            strength = _beyond_good_style(matches, like_solution[first] / answered[first], size)
        else:
            seen = {match.exercise for match in matches}
            matches += [wholes[i] for i in written[first] & written[second] if wholes[i].exercise not in seen]
            strength = _beyond_chance(matches, min(len(written[first]), len(written[second])), size)
        if strength >= 0:
            shown = sorted((match for match in matches if match.telling), key=lambda match: -match.surprise)
            pairs.append(Pair(first, second, shown, strength))
    return sorted(pairs, key=lambda pair: (-round(pair.strength, 6), pair.first, pair.second))


def _beyond_chance(matches: list[Overlap], compared: int, size: int) -> float:
    """Among many pairs, and many answers compared in each, some agree by chance. Take off what that explains."""
    telling = [match for match in matches if match.telling]
    counted = matches if len(telling) > 1 else telling
    totals = accumulate(sorted((match.surprise - USUAL_SURPRISE for match in counted), reverse=True))
    best = max(total - math.log(math.comb(max(compared, len(counted)), k)) for k, total in enumerate(totals, 1))
    return best - log_pairs(size)


def _beyond_good_style(matches: list[Overlap], share_alike: float, size: int) -> float:
    """Good students arrive at a solution's wording now and then. Allow for it, unless they do so in every answer."""
    choice = surprise_of(2, size)
    allowance = (1 - share_alike) * choice
    return sum(max(match.surprise - allowance, 0) for match in matches) - SOLUTION_CHOICES * choice


def shared_lines(code: str, others: Collection[int]) -> set[int]:
    """Return the lines, counted from 0, that lie mostly within runs whose hashes are in `others`."""
    shape, lines = tokens.shape(code), tokens.symbol_lines(code)
    starts = (i for i in range(len(shape) - tokens.RUN + 1) if tokens.run_hash(shape[i : i + tokens.RUN]) in others)
    covered = Counter(lines[i] for i in {start + step for start in starts for step in range(tokens.RUN)})
    return {line for line, length in Counter(lines).items() if covered[line] >= 0.7 * length}
