"""What the process from which commands are forked does ahead. It affects only their speed."""

import gc

import click  # noqa: F401
import pytest  # noqa: F401
import rich.progress  # noqa: F401

import logitlab.grading.classroom  # noqa: F401
import logitlab.records.recording  # noqa: F401
from logitlab.reports.pages import compile_templates

compile_templates()
gc.freeze()
