"""A course as data: its files, its settings and its case bank."""

from logitlab.course.bank import Bank
from logitlab.course.catalogue import Listing
from logitlab.course.layout import Course

__all__ = ["Bank", "Course", "Listing"]
