"""Read a case bank of format 1, which holds its own wording, and does not record what drew its inputs."""

from typing import Any

from logitlab.portable.checking.plain import unpack
from logitlab.portable.checking.scheme import Case, Check, Pitfall, Scheme, Tolerance, Trace, Wording, WrongResult

RECORDS: dict[str, Any] = {each.__name__: each for each in (Tolerance, Case, Check, Pitfall, Trace)}
RECORDS |= {"Sheet": Scheme, "Sample": WrongResult}
RENAMED = {"samples": "results"}
PACKED = {"args", "accepted", "values"}


def read_hints(index: Any) -> dict[str, Wording]:
    """The rest of the wording is in the schemes."""
    return {listing["name"]: Wording([], {}, listing["hints"]) for listing in index["exercises"]}


def read_scheme(data: Any) -> Scheme:
    scheme: Scheme = _read(data)
    return scheme


def _read(data: Any) -> Any:
    if not isinstance(data, dict):
        return list(map(_read, data)) if isinstance(data, list) else data
    if "items" in data:
        return {key: _read(value) for key, value in data["items"]}
    fields = {
        RENAMED.get(key) or str(key): unpack(value) if key in PACKED else _read(value) for key, value in data.items()
    }
    return RECORDS[fields.pop("record")](**fields)
