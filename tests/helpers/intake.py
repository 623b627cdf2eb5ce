"""A small submission, and views of what the engine reads in one."""

import ast

from logitlab.intake import decode, fetch, single_entry
from logitlab.portable.reading.magics import SHELL
from logitlab.portable.reading.model import Upload
from logitlab.portable.reading.parsing import parse
from tests.helpers.files import as_bytes, notebook, write

IMPORT = "import math\n"
HALF = 'def half(x):\n    """Halve."""\n    if x:\n        return x / 2\n    return 0\n'
TWICE = 'def twice(x):\n    """Double."""\n    return 2 * x\n'
WRONG_HALF = "def half(x):\n    return x\n"
SCRIPT = f"{IMPORT}\n{HALF}\n{TWICE}"
NOTEBOOK = notebook(IMPORT, HALF, TWICE)


def read_submission(entry):
    return parse_upload(fetch(entry))


def read(path, content):
    return read_submission(single_entry(write(path, content)))


def data_in(path):
    return decode(fetch(single_entry(path))).data


def parse_upload(upload):
    return parse(decode(upload))


def parsed(content, name="lab.py"):
    return parse_upload(Upload({name: as_bytes(content)}))


def cells(submission):
    return [cell for file in submission.files for cell in file.cells]


def code(source):
    """The statements of a submission or a text, in one spelling, but for the magics."""
    statements = ast.parse(source).body if isinstance(source, str) else [s for c in cells(source) for s in c.statements]
    return [text for text in map(ast.unparse, statements) if not text.startswith((SHELL, "pass"))]


def broken(submission):
    return [(b.defines, b.error_line) for cell in cells(submission) for b in cell.broken]


def paths(submission):
    return [file.path for file in submission.files]
