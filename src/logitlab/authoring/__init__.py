"""What a grader module imports. See docs/authoring.md."""

from logitlab.authoring.exercise import Exercise, Question, any_of, is_right
from logitlab.authoring.strategies import drawn
from logitlab.portable.checking.compare import as_numbers
from logitlab.portable.checking.plain import Formula
from logitlab.portable.checking.scheme import Tolerance
from logitlab.portable.checking.verdict import Finding

__all__ = ["Exercise", "Finding", "Formula", "Question", "Tolerance", "any_of", "as_numbers", "drawn", "is_right"]
