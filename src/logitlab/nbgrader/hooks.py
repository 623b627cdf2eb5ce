"""The name by which a course's `nbgrader_config.py` installs the hooks. Those files are stored, so it never moves."""

from logitlab.integrations.nbgrader.hooks import install

__all__ = ["install"]
