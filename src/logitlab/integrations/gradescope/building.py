"""Build an autograder that carries the kit and the course."""

import io
import json
import sys
import zipfile
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from logitlab.assignments import Assignment
from logitlab.course.bank import Store
from logitlab.errors import UsageError
from logitlab.files import PACKAGE, write_atomically
from logitlab.integrations.gradescope.running import SETTINGS
from logitlab.sandbox.environment import interpreter_for

SCRIPTS = ("setup.sh", "run_autograder")


def build_autograder(path: Path, assignment: Assignment, visibility: str) -> None:
    if path.exists() and not _is_ours(path):
        raise UsageError(f"{path} exists and is not an autograder that logitlab built. Choose another name.")
    course, version = assignment.course, metadata.version("logitlab")
    # A checkout on Windows may have given the scripts line ends that Bash cannot read.
    members = {name: Path(__file__).with_name(name).read_text().encode() for name in SCRIPTS}
    texts = {
        SETTINGS: json.dumps({"only": ",".join(task.name for task in assignment.tasks), "visibility": visibility}),
        "python-version": "{}.{}".format(*sys.version_info),
        "requirements.txt": "\n".join(_requirements()),
        f"kit/logitlab-{version}.dist-info/METADATA": f"Metadata-Version: 2.1\nName: logitlab\nVersion: {version}\n",
    }
    if course.environment:
        texts["environment.txt"] = "\n".join(interpreter_for(course.environment).pins())
    members |= {name: text.encode() for name, text in texts.items()}
    members |= {f"course/{name}": (course.root / name).read_bytes() for name in assignment.files}
    for unit, bank in assignment.bank.units.items():
        members |= {
            f"course/{course.relative(path)}": data for path, data in Store.of(course).files(unit, bank).items()
        }
    for file in sorted(PACKAGE.rglob("*")):
        inside = file.relative_to(PACKAGE)
        if file.is_file() and not {"bundled", "__pycache__"} & set(inside.parts):
            members[f"kit/logitlab/{inside.as_posix()}"] = file.read_bytes()

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, (0o100755 if name in SCRIPTS else 0o100644) << 16  # Unix
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    write_atomically(path, buffer.getvalue())


def _requirements() -> list[str]:
    """Pin the libraries to this machine's versions, so that Gradescope's marks equal those given here."""
    lines = []
    for requirement in map(Requirement, metadata.requires("logitlab") or ()):
        if not requirement.marker or requirement.marker.evaluate({"sys_platform": "linux", "extra": ""}):
            line = f"{requirement.name}{requirement.specifier}"
            with suppress(metadata.PackageNotFoundError):
                line = f"{requirement.name}=={metadata.version(requirement.name)}"
            lines.append(line)
    return lines


def _is_ours(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return SETTINGS in archive.namelist()
