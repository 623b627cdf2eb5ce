"""The Python that runs students' code: the kit's own, or one that the course declares and uv builds."""

import hashlib
import json
import platform
import shutil
import site
import subprocess
import sys
import sysconfig
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from logitlab.errors import UsageError
from logitlab.files import CACHE_VARIABLE, user_cache, write_atomically

ALWAYS = ("numpy", "scipy", "scikit-learn", "pandas", "matplotlib", "ipython")  # as in the kit's own environment
CONFINERS = {"linux": ("landlock", "pyseccomp"), "darwin": ("nono-py",)}
LAST_WITH_OLD_WHEELS = 3, 12  # on a later Python, NumPy 1.26 would have to be compiled
DESCRIBE = "import json, platform, sys; print(json.dumps([platform.python_version(), sys.path, sys.base_prefix]))"


@dataclass(frozen=True)
class Environment:
    """`[environment]` in course.toml."""

    python: str | None = None  # the kit's own by default
    packages: tuple[str, ...] = ()

    @property
    def requirements(self) -> list[str]:
        from packaging.requirements import Requirement
        from packaging.utils import canonicalize_name

        named = {canonicalize_name(Requirement(package).name) for package in self.packages}
        return [*self.packages, *(name for name in ALWAYS if name not in named)]


@dataclass(frozen=True)
class Interpreter:
    executable: str
    version: str
    import_paths: list[str]  # never the working folder, which may be a course or a class
    prefixes: list[str]

    def pins(self) -> list[str]:
        return sorted(f"{each.name}=={each.version}" for each in metadata.distributions(path=self.import_paths))

    def meets(self, requirements: Iterable[str]) -> list[str]:
        from packaging.requirements import Requirement

        def is_met(need: Requirement) -> bool:
            version = self.version if need.name == "python" else self.version_of(need.name)
            return bool(version) and need.specifier.contains(version, prereleases=True)

        return sorted(text for text in requirements if is_met(Requirement(text)))

    def version_of(self, name: str) -> str:
        return next((each.version for each in metadata.distributions(name=name, path=self.import_paths)), "")

    def digest(self) -> str:
        """Sum up what can be imported. It changes with every package that is installed, removed or upgraded."""
        names = (entry.name for path in map(Path, self.import_paths) if path.is_dir() for entry in path.iterdir())
        return hashlib.sha256(ascii(sorted(set(names) - {"__pycache__"})).encode()).hexdigest()


@cache
def interpreter_for(environment: Environment | None) -> Interpreter:
    """A declared environment is built the first time, and then kept as it is."""
    if environment is None:
        return _own()
    from filelock import FileLock

    own_version = "{}.{}".format(*sys.version_info)
    python = environment.python or own_version
    confiners = [f"{name}=={metadata.version(name)}" for name in CONFINERS.get(sys.platform, ())]
    key = hashlib.sha256(ascii([python, sorted(environment.requirements), platform.machine()]).encode()).hexdigest()
    root = user_cache() / "environments"
    folder, record = root / key[:16], root / key[:16] / "interpreter.json"
    try:
        root.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not record.is_file() or not Path(json.loads(record.read_bytes())["executable"]).exists():
                print(f"Building the course's environment in {folder}. That is done once.", file=sys.stderr)
                base = sys.executable if python == own_version else python
                write_atomically(record, json.dumps(asdict(_build(folder, base, environment.requirements + confiners))))
        return Interpreter(**json.loads(record.read_bytes()))
    except OSError as error:
        raise UsageError(
            f"Cannot build in {root}: {error.strerror}. Set {CACHE_VARIABLE} to another folder."
        ) from error


def declaration(needs: Collection[str]) -> str:
    """Return the `[environment]` that meets these requirements, which come from `portable.versions`."""
    from logitlab.portable.versions import tightest

    packages = [need for need in tightest(needs) if not need.startswith("python")]
    own = (
        min(sys.version_info[:2], LAST_WITH_OLD_WHEELS)
        if any("<" in need for need in packages)
        else sys.version_info[:2]
    )
    newer = [(3, int(need.rpartition(".")[2])) for need in needs if need.startswith("python")]
    return '[environment]\npython = "{}.{}"\npackages = {}'.format(*max([own, *newer]), json.dumps(packages))


def _own() -> Interpreter:
    folders = (sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib"))
    known = {*folders, *site.getsitepackages(), site.getusersitepackages()}
    for name in ("numpy", "scipy", "sklearn", "logitlab"):
        if (spec := find_spec(name)) and spec.origin:
            known.add(str(Path(spec.origin).parents[1]))
    paths = [path for path in sys.path if path in known]
    return Interpreter(sys.executable, platform.python_version(), paths, [sys.prefix, sys.base_prefix])


def _build(folder: Path, python: str, requirements: list[str]) -> Interpreter:
    from uv import find_uv_bin

    def run(*command: str | Path) -> str:
        done = subprocess.run(command, cwd=folder.parent, capture_output=True, encoding="utf-8", errors="replace")
        if done.returncode:
            shutil.rmtree(folder, ignore_errors=True)
            cause = " ".join(done.stderr.split())[:600]
            raise UsageError(f"The [environment] in course.toml cannot be built. {cause}")
        return done.stdout

    shutil.rmtree(folder, ignore_errors=True)  # what a build that was killed has left
    executable = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    run(find_uv_bin(), "venv", "--quiet", "--no-project", "--python", python, folder)
    run(find_uv_bin(), "pip", "install", "--quiet", "--compile-bytecode", "--python", executable, *requirements)
    version, paths, base = json.loads(run(executable, "-I", "-c", DESCRIBE))
    return Interpreter(str(executable), version, paths, [str(folder), base])
