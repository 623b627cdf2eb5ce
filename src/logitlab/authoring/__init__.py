"""What a grader module imports. See docs/authoring.md."""

from logitlab.authoring.exercise import Exercise, Question, any_of
from logitlab.authoring.strategies import drawn
from logitlab.checking.plain import Formula
from logitlab.checking.sheet import Tolerance
from logitlab.checking.verdict import Finding

__all__ = ["Exercise", "Finding", "Formula", "Question", "Tolerance", "any_of", "drawn"]
