"""A YAML file read as text, so that an id keeps its zeros, and with line numbers, so that an error names one."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import yaml

from logitlab.errors import UsageError, unknown
from logitlab.records.text import label, read_text

LARGEST_MB = 1
T = TypeVar("T")


@dataclass(frozen=True)
class YamlValue:
    path: Path
    key: str
    node: yaml.Node

    @staticmethod
    def read(path: Path) -> "YamlValue":
        text = re.sub(r"[^\S\n]", " ", read_text(path, LARGEST_MB, "plain text").expandtabs(2))
        try:
            node = yaml.compose(text, yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            unclosed = error.context and re.search("quoted|flow|simple key", error.context)
            mark = error.context_mark if unclosed else error.problem_mark
            advice = "Check its indentation and brackets, and put quotes round text that holds a colon."
            raise UsageError(f"{path}, line {mark.line + 1 if mark else 1}: {error.problem}. {advice}") from error
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position) + 1
            raise UsageError(f"{path}, line {line}: it holds a control character. Type the line again.") from error
        except RecursionError as error:
            raise UsageError(f"{path} is nested too deeply.") from error
        return YamlValue(path, "the file", node or yaml.ScalarNode("", ""))

    @property
    def line(self) -> int:
        return int(self.node.start_mark.line) + 1

    def error(self, message: str) -> UsageError:
        return UsageError(f"{self.path}, line {self.line}: {message}")

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode):
            raise self.error(f"`{self.key}` takes one value.")
        return re.sub(r"^[“‘„](.*)[”’“]$", r"\1", " ".join(self.node.value.split()))

    def prose(self) -> str:
        """Return the text, with a `#12` at its end that YAML would take for a comment."""
        end = self.node.end_mark
        rest = re.compile(r" #\w[^\n\0]*").match(end.buffer or "", end.pointer or 0)
        return self.text() + (rest[0].rstrip() if rest else "")

    def parsed(self, parse: Callable[[str], T]) -> T:
        try:
            return parse(self.text())
        except ValueError as error:
            raise self.error(str(error)) from error

    def choice(self, *options: str) -> str:
        if self.text().lower() not in options:
            raise self.error(f"`{self.key}` must be {' or '.join(options)}, not {self.text()!r}.")
        return self.text().lower()

    def items(self) -> list["YamlValue"]:
        """One item may stand without its dash."""
        nodes = self.node.value if isinstance(self.node, yaml.SequenceNode) else [self.node]
        return [YamlValue(self.path, self.key, node) for node in nodes if node.value]

    def fields(self, required: Sequence[str] = (), optional: Sequence[str] = ()) -> dict[str, "YamlValue"]:
        """Return the values by key. A key with nothing after it counts as absent."""
        keys = {label(key): key for key in [*required, *optional]}
        if self.node.value and not isinstance(self.node, yaml.MappingNode):
            example = next(iter(keys.values()))
            raise self.error(f"{self.key} takes lines like `{example}: ...`, with a space after the colon.")
        found: dict[str, YamlValue] = {}
        for key_node, node in self.node.value:
            typed = YamlValue(self.path, self.key, key_node)
            key = keys.get(label(typed.text()))
            if key is None:
                raise typed.error(f"{unknown('key', typed.text(), keys.values())} Here go: {', '.join(keys.values())}.")
            if key in found:
                raise typed.error(f"`{key}` is already on line {found[key].line}. Each entry of a list starts with -.")
            found[key] = YamlValue(self.path, key, node)
        found = {key: given for key, given in found.items() if given.node.value}
        if absent := [key for key in required if key not in found]:
            raise self.error(f"this entry of `{self.key}` needs `{absent[0]}: ...`.")
        return found
