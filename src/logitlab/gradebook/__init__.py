"""From earned marks to final ones: the roster, the instructor's decisions and the history of regrades."""

from logitlab.gradebook.book import Gradebook, Row

__all__ = ["Gradebook", "Row"]
