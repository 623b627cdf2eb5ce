"""Other Pythons, libraries, users and kernels than this one."""

import subprocess
import sys
import sysconfig
import venv
from contextlib import suppress
from pathlib import Path

import pytest

from tests.helpers.files import ROOT

OLD_LIBRARIES = """
[environment]
packages = ["numpy==1.26.4", "scikit-learn==1.4.2", "scipy==1.11.4", "pandas==2.2.3", "matplotlib==3.9.4", "tqdm"]
"""


def twin_environment(root, without=()):
    """Make an environment with links to this one's packages, and return its Python."""
    venv.create(root, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(root)}))
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if not any(name in entry.name for name in without):
            (packages / entry.name).symlink_to(entry)
    return root / "bin" / "python"


def public_python():
    """Return an interpreter, with its environment, on which the user `nobody` can run the kit."""
    environment = {"PYTHONPATH": f"{ROOT / 'src'}:{sysconfig.get_path('purelib')}", "PATH": "/usr/bin:/bin:/sbin"}
    for python in (sys.executable, f"/usr/bin/python{sysconfig.get_python_version()}"):
        with suppress(OSError, subprocess.CalledProcessError):
            probe = [python, "-c", "import logitlab.sandbox.guest"]
            subprocess.run(probe, env=environment, user="nobody", cwd="/", check=True, capture_output=True)
            return python, environment
    pytest.skip("the interpreter or the checkout is closed to other users")


WITHOUT_LANDLOCK = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
for call in (444, *os.environ.get("REFUSED_CALLS", "").split()):
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), call)
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""


def without_landlock(*line):
    """Return a command line that runs `line` as on a kernel that lacks Landlock."""
    return [sys.executable, "-c", WITHOUT_LANDLOCK, *map(str, line)]
