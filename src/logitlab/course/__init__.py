"""A course as the engine sees it: its settings, its case bank, and the exercises chosen from it."""

from logitlab.course.assignment import Assignment, Task, open_assignment
from logitlab.course.bank import Bank, Listing
from logitlab.course.folder import Course

__all__ = ["Assignment", "Bank", "Course", "Listing", "Task", "open_assignment"]
