"""Options that several commands share."""

from pathlib import Path

import click

PATH = click.Path(path_type=Path, readable=False)  # the commands word their own errors

course = click.option("--course", type=PATH, metavar="DIR", help="Use this course in place of the bundled one.")
only = click.option("--only", metavar="NAMES", help="Exercises, units or `core`, separated by commas.")
seed = click.option("--seed", type=click.IntRange(0), metavar="S", help="Draw other cases than the course's own.")
no_sandbox = click.option("--no-sandbox", is_flag=True, help="Run the code unconfined. Only for code that you trust.")
anonymous = click.option("--anonymous", is_flag=True, help="Also write a class report that is safe to project.")
