"""Pages for the instructor and for each student. They read a gradebook, and never grade."""

from logitlab.reports.pages import feedback_page
from logitlab.reports.writing import write_reports

__all__ = ["feedback_page", "write_reports"]
