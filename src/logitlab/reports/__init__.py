"""Pages for the instructor and for each student. They read a gradebook, and never grade."""

from logitlab.reports.folder import ANONYMOUS_REPORT, FEEDBACK, REPORT, write_reports
from logitlab.reports.pages import feedback_page

__all__ = ["ANONYMOUS_REPORT", "FEEDBACK", "REPORT", "feedback_page", "write_reports"]
