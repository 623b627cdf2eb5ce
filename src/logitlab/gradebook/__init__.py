"""From earned marks to final ones: the roster, the instructor's decisions and the history of regrades."""

from logitlab.gradebook.book import Gradebook, Row
from logitlab.gradebook.grades_csv import write_grades_csv

__all__ = ["Gradebook", "Row", "write_grades_csv"]
