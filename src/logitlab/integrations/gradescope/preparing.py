"""Build the course's environment while Gradescope builds its image."""

import sys
from pathlib import Path

from logitlab.course import Course
from logitlab.errors import UsageError
from logitlab.sandbox.environment import interpreter_for

if __name__ == "__main__":
    try:
        interpreter_for(Course.open(Path(sys.argv[1])).environment)
    except UsageError as error:
        sys.exit(str(error))
