"""Submissions to marks: `Grader` marks one student, and `classroom.grade_class` runs it on a class."""

from logitlab.grading.grader import OTHERS_WORK, OWN_WORK, Grader

__all__ = ["OTHERS_WORK", "OWN_WORK", "Grader"]
