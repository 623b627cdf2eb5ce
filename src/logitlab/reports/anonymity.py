"""Make a sample of a student's work safe to project.

A nickname is on no list, so nothing is searched for and struck out. Instead a word is shown only if it is known to
be public: Python's, NumPy's, the course's, or written by several students.
"""

import math
import re
import unicodedata
from collections import Counter
from dataclasses import replace

import numpy as np

from logitlab import tokens
from logitlab.records.gradebook import Gradebook
from logitlab.reports.mistakes import Sample

SEVERAL = 4  # students
HIDDEN = "…"
LIBRARY_WORDS = {"np", "numpy", "math", *dir(np), *dir(np.ndarray), *dir(np.linalg), *dir(math), *dir(list)}

_PLAIN_NUMBER = re.compile(r"\d{0,4}(\.\d{0,4})?(e[-+]?\d{1,3})?")
_VALUE = r"(?:[-+\d.,e ()\[\]]|nan|inf|array|None|True|False)*"
_PLAIN_OUTCOME = re.compile(rf"  (?:expected .*|returned {_VALUE}(?: at index {_VALUE})?|raised (?P<kind>\w+).*)")


class Mask:
    def __init__(self, gradebook: Gradebook) -> None:
        students = [row.student for row in gradebook.rows]
        labels = [label for student in students for label in (*student.ids, student.name, *student.aliases)]
        self._private = {piece for label in labels for piece in _pieces(label) if len(piece) > 2}
        self._private |= {piece for label in labels if len(piece := "".join(_pieces(label))) > 1}
        self._fixed = tokens.PYTHON_WORDS | LIBRARY_WORDS | {exercise.name for exercise in gradebook.results.exercises}
        self._writers: Counter[str] = Counter()
        for student in students:
            self._writers.update({t for mark in student.exercises.values() for t in tokens.TOKEN.findall(mark.code)})

    def __call__(self, sample: Sample) -> Sample:
        call, *outcomes = sample.evidence.split("\n")
        is_call = call.startswith(f"{sample.exercise}(")  # which the grader wrote
        evidence = "\n".join([call, *filter(None, map(self._outcome, outcomes))]) if is_call else ""
        given = set(re.findall(r"(\w+)=", call)) if is_call else set()
        return replace(sample, code=self._code(sample.code, given), evidence=evidence)

    def _code(self, code: str, parameters: set[str]) -> str:
        aliases: dict[str, str] = {}

        def mask(match: re.Match[str]) -> str:
            token, word = match[0], match[0].removeprefix(".")
            if token[0] == "#":
                return ""
            if word in self._fixed or word in parameters or self._is_public(token):
                return token
            if tokens.is_string(token):
                return f'"{HIDDEN}"'
            if not word.isidentifier():
                return HIDDEN
            return token.removesuffix(word) + aliases.setdefault(word, f"name_{len(aliases) + 1}")

        return "\n".join(filter(None, map(str.rstrip, tokens.TOKEN.sub(mask, code).split("\n"))))

    def _is_public(self, token: str) -> bool:
        if token.isascii() and len(token.strip("'\"")) <= 1:
            return True
        if _PLAIN_NUMBER.fullmatch(token):
            return len(token) < 3 or token not in self._private
        if tokens.is_string(token) and not re.fullmatch(r"""["'][\w-]+["']""", token):
            return False  # it may be a path or a message that a team shares
        pieces = _pieces(token)
        return self._writers[token] >= SEVERAL and self._private.isdisjoint([*pieces, "".join(pieces)])

    def _outcome(self, line: str) -> str:
        """Keep numbers and the kind of an exception, but no message and no place in a file."""
        line = line.partition(", which is ")[0]  # which may name the student's own class
        plain = _PLAIN_OUTCOME.fullmatch(line)
        if plain and plain["kind"]:
            return f"  raised {plain['kind'] if plain['kind'] in tokens.PYTHON_WORDS else 'an exception'}"
        returns_id = line.startswith("  returned") and self._private.intersection(re.findall(r"(?<![\d.])\d{4,}", line))
        return line if plain and not returns_id else ""


def _pieces(text: str) -> list[str]:
    """Split at case, digits and punctuation, and drop accents: `JoséSilva_2` gives jose, silva and 2."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"\d+|[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare).casefold())
