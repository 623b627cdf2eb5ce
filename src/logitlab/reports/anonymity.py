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
from logitlab.portable.feedback import Difference, Evidence, Feedback
from logitlab.records.gradebook import Gradebook
from logitlab.reports.mistakes import Sample

SEVERAL = 4  # students
ID_DIGITS = 6
HIDDEN = "…"
LIBRARY_WORDS = {"np", "numpy", "math", *dir(np), *dir(np.ndarray), *dir(np.linalg), *dir(math), *dir(list)}
FORM_WORDS = {"a", "an", "of", "with", "the", "keys", "items", "single", "number", "nan"}

_KEYWORD = re.compile(r"(\w+)=")  # in a call, which is Python
_NAME_OR_ID = re.compile(r"""(?<!\w)(["']).*?\1|[^\W\d]{3,}|(?<![\d.])\d{4,}""")
_PLAIN_NUMBER = re.compile(r"\d{0,4}(\.\d{0,4})?(e[-+]?\d{1,3})?")


class Mask:
    def __init__(self, gradebook: Gradebook) -> None:
        students = [row.student for row in gradebook.rows]
        labels = [label for student in students for label in (*student.person.ids, student.name, *student.aliases)]
        self._private = {piece for label in labels for piece in _pieces(label) if len(piece) > 2}
        self._private |= {piece for label in labels if len(piece := "".join(_pieces(label))) > 1}
        self._fixed = tokens.PYTHON_WORDS | LIBRARY_WORDS | {exercise.name for exercise in gradebook.results.exercises}
        self._writers: Counter[str] = Counter()
        for student in students:
            self._writers.update({t for mark in student.work.marks.values() for t in tokens.TOKEN.findall(mark.code)})
        evidence = {each for s in students for mark in s.work.marks.values() for each in mark.feedback.evidence}
        expected = {f"{d.expected} {d.expected_form}" for each in evidence for d in each.differences}
        self._value_words = FORM_WORDS.union(*map(tokens.TOKEN.findall, expected))  # the course's own

    def __call__(self, sample: Sample) -> Sample:
        """Only evidence is shown, since a remark may quote a file."""
        evidence = sample.feedback.evidence
        parameters = {name for each in evidence for name in _KEYWORD.findall(each.heading)}
        code = self._code(sample.code, parameters)
        return replace(sample, code=code, feedback=Feedback(evidence=tuple(map(self._evidence, evidence))))

    def _evidence(self, evidence: Evidence) -> Evidence:
        """Keep values and the kind of an exception, but no output, no message and no place in a file."""
        exception = evidence.exception if evidence.exception in tokens.PYTHON_WORDS else "an exception"
        return replace(
            evidence,
            printed=(),
            differences=tuple(map(self._difference, evidence.differences)),
            exception=exception if evidence.exception else "",
            message="did not come to its end" if evidence.message and not evidence.exception else "",
            where="",
            observed=tuple(map(self._without_names, evidence.observed)),
        )

    def _difference(self, difference: Difference) -> Difference:
        def masked(text: str) -> str:
            if difference.is_numeric:
                return self._without_names(text)
            return self._code(text, self._value_words, is_value=True)

        return replace(difference, returned=masked(difference.returned), returned_form=masked(difference.returned_form))

    def _without_names(self, text: str) -> str:
        """For the course's own words, with values in them."""

        def mask(match: re.Match[str]) -> str:
            may_be_an_id = match[0].isdigit() and len(match[0]) >= ID_DIGITS
            is_private = match[0][0] in "'\"" or may_be_an_id or not self._private.isdisjoint(_pieces(match[0]))
            return HIDDEN if is_private else match[0]

        return _NAME_OR_ID.sub(mask, text)

    def _code(self, code: str, public: set[str], is_value: bool = False) -> str:
        aliases: dict[str, str] = {}

        def mask(match: re.Match[str]) -> str:
            token, word = match[0], match[0].removeprefix(".")
            if token[0] == "#":
                return ""
            if word in self._fixed or token in public or self._is_public(token):
                return token
            if tokens.is_string(token):
                return f'"{HIDDEN}"'
            if not word.isidentifier():
                return self._without_names(token) if is_value and token.isascii() else HIDDEN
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


def _pieces(text: str) -> list[str]:
    """Split at case, digits and punctuation, and drop accents: `JoséSilva_2` gives jose, silva and 2."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"\d+|[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare).casefold())
