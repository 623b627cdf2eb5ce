"""Source to programs: find each answer by name, and cut out the statements that it needs."""

from logitlab.answers.finding import Answer, Work
from logitlab.answers.slicing import Slice

__all__ = ["Answer", "Slice", "Work"]
