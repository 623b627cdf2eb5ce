"""Use a handout as a student does."""

import compileall
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient

from tests.helpers.courses import solution_parts
from tests.helpers.files import write

ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}


def compiled(handout):
    """Spare each of many checks the compiling of the checker."""
    assert compileall.compile_dir(handout / "_checks", quiet=1)
    return handout


@dataclass
class Student:
    folder: Path
    python: Path

    def write(self, name, text):
        write(self.folder / name, text)

    def fill(self, unit, **cells):
        """Save the unit's notebook with new text in these exercises' answer cells."""
        path = self.folder / f"{unit}.ipynb"
        notebook = nbformat.read(path, 4)
        for cell in notebook.cells:
            cell.source = cells.get(cell.id.removesuffix("-answer"), cell.source)
        nbformat.write(notebook, path)

    def solve(self, unit):
        parts = solution_parts(unit)
        self.fill(unit, imports=parts.pop(""), **parts)

    def run(self, *args, **options):
        options |= {"cwd": self.folder, "env": ENVIRONMENT, "capture_output": True, "text": True, "timeout": 300}
        return subprocess.run([self.python, *args], **options)

    def check(self, *names):
        return self.run("check.py", *names).stdout

    def execute(self, unit, *cells, **options):
        """Run the notebook in a real kernel, or its set-up and then `cells`. Return each cell's outputs by its id."""
        notebook = nbformat.read(self.folder / f"{unit}.ipynb", 4)
        if cells:
            notebook.cells = [cell for cell in notebook.cells if cell.id in ("set-up", "imports")]
            notebook.cells += [nbformat.v4.new_code_cell(text, id=str(n)) for n, text in enumerate(cells)]
        kernel = self.folder.parent / "kernels" / "student"
        kernel.mkdir(parents=True, exist_ok=True)
        argv = [str(self.python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        (kernel / "kernel.json").write_text(json.dumps({"argv": argv, "display_name": "", "language": "python"}))
        specs = KernelSpecManager(kernel_dirs=[str(kernel.parent)])
        manager = AsyncKernelManager(kernel_name="student", kernel_spec_manager=specs)
        try:
            NotebookClient(notebook, manager, **options).execute(cwd=str(self.folder), env=ENVIRONMENT)
        finally:
            run_sync(manager.shutdown_kernel)(now=True)
        self.notebook = notebook
        return {cell.id: cell.outputs for cell in notebook.cells if cell.cell_type == "code"}


def text_of(outputs):
    return "\n".join(output.get("text") or output.data["text/plain"] for output in outputs)
