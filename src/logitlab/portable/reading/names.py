"""What a name tells: whether a file is code or litter, whose it is, and how final it looks."""

import re
import unicodedata
from collections.abc import Collection

_LONGEST_NAME = 255  # as on any disk; only an archive or a magic can spell a longer one
_KNOWN_SUFFIXES = re.compile(
    r"(?<=.)(\.(py[3wc]?|ipynb|txt|text|json|zip|tar|t?gz|bz2|xz|rar|7z|pdf|docx?|odt|rtf|pages|html?|"
    r"[rq]?md|png|jpe?g|heic|csv|xlsx?|pptx?|url|webloc|lnk|bak))+$",
    re.IGNORECASE,
)
_CODE_SUFFIX = re.compile(r"\.(py[3w]?|ipynb)( ?\(\d+\)|-\d+)?(\.(txt|json))*\s*$", re.IGNORECASE)
_NO_ANSWER = re.compile(
    r"\.(pdf|docx?|odt|rtf|pages|pptx?|md|txt|log|png|jpe?g|gif|heic|mp4|mov|[ct]sv|xlsx?|json|np[yz]|pkl|parquet)$",
    re.IGNORECASE,
)
_UPLOAD_COUNTER = re.compile(r"( ?\(\d+\)|-\d+|-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})+$")
_BACKUP = re.compile(r"(?P<original>.+?)(~|\.(bak|orig|sw[op]|save|tmp))", re.IGNORECASE)

_LITTER_FOLDERS = {
    *("__macosx", "__pycache__", "_checks", "ipynb_checkpoints", "$recycle.bin"),
    *("venv", "site-packages", "dist-packages", "node_modules"),
}
_LITTER_FILES = {".ds_store", "thumbs.db", "desktop.ini", "icon\r"}
_VENV_PARTS = {"pyvenv.cfg", "bin", "etc", "include", "lib", "lib64", "scripts", "share"}

_SUPERSEDED = {"old", "older", "backup", "backups", "bak", "bkp", "checkpoint", "previous", "autosave"}
_DRAFTS = {
    *("draft", "drafts", "rascunho", "borrador", "bozza", "brouillon", "entwurf", "wip"),
    *("scratch", "experiment", "experiments", "playground", "test", "tests", "tmp"),
}
_COPIES = {"copy", "cópia", "copia", "copie", "kopie"}
_FINAL = {"final", "fixed", "corrected", "latest", "new", "resubmission"}


def tidied(text: str) -> str:
    """Return the text in composed form (NFC), with a space or U+FFFD for each character that cannot be shown."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in nfc(text))


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def decode_name(raw: bytes) -> str:
    """Read a file name of unstated encoding: UTF-8, or else what Windows writes in western Europe."""
    try:
        return raw.decode()
    except UnicodeDecodeError:
        readings = (raw.decode(page, errors="replace") for page in ("cp850", "cp1252"))
        return max(readings, key=lambda name: sum(map(str.islower, name)))


def path_parts(path: str) -> list[str]:
    """Split a path that a student wrote, dropping all that could lead outside their folder."""
    parts = re.split(r"[/\\]", re.sub(r"^[A-Za-z]:", "", path))
    return [part[-_LONGEST_NAME:] for part in parts if part.strip(". ")]


def stem(name: str) -> str:
    """Drop the known suffixes: `john.smith.py.txt` is `john.smith`."""
    return _KNOWN_SUFFIXES.sub("", name)


def module_name(path: str) -> str:
    name = path.rpartition("/")[2][-_LONGEST_NAME:]
    return _UPLOAD_COUNTER.sub("", stem(_CODE_SUFFIX.sub(".py", name)))


def uncounted(path: str) -> str:
    """Drop what an upload or a download added to a name: `data/table (2).csv` is `data/table.csv`."""
    base, dot, suffix = path.rpartition(".")
    return _UPLOAD_COUNTER.sub("", base) + dot + suffix


def is_code_name(name: str) -> bool:
    return bool(_CODE_SUFFIX.search(name))


def holds_no_answer(name: str) -> bool:
    """Tell a document, a picture or data by its name alone."""
    return bool(_NO_ANSWER.search(name)) and not is_code_name(name) or is_hidden(name.rpartition("/")[2])


def is_litter(name: str, *, folder: bool) -> bool:
    """Tell whether a system or a tool left this here."""
    if folder:
        return name.startswith(".") or name.lower() in _LITTER_FOLDERS
    if name.startswith(("._", ".#", "~$")) or name.lower() in _LITTER_FILES:
        return True
    return name[0] == name[-1] == "#"


def is_hidden(name: str) -> bool:
    """A hidden script may still be the work. Any other hidden file, such as `.env`, is only data for the code."""
    return name.startswith(".") and not is_code_name(name)


def backup_of(name: str) -> str | None:
    """Return the name of the file that an editor kept this one as a backup of."""
    match = _BACKUP.fullmatch(name)
    return match["original"] if match else None


def environment_parts(names: Collection[str]) -> set[str]:
    """Return those of a folder's names that belong to a virtual environment, whatever it is called."""
    if "conda-meta" in names:
        return set(names)
    # `python -m venv .` builds one around the work, so only its own parts go.
    return {name for name in names if name.lower() in _VENV_PARTS} if "pyvenv.cfg" in names else set()


def is_draft(path: str) -> bool:
    return not words_of(path).isdisjoint(_SUPERSEDED | _DRAFTS)


def is_final(path: str) -> bool:
    return not words_of(path).isdisjoint(_FINAL)


def words_of(path: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", stem(path)).lower()))


def finality(path: str, upload: int = 0) -> tuple[object, ...]:
    """A sort key that puts the likeliest final work first. It uses no file time, which copying changes."""
    plain = stem(path)
    return (
        not is_code_name(path),
        is_draft(path),
        -upload,
        not words_of(path).isdisjoint(_COPIES),
        not is_final(path),
        path.count("/"),
        re.sub(r"(?<![a-z])v(?=\d)|[\W\d_]", "", plain.lower()),
        bool(re.search(r"(?<![a-z])v(ersion)?[ _]?0*[01](?![\d.])", plain.lower())),  # `lab`, then `lab_v1`
        [*(-int(number) for number in re.findall(r"\d{1,14}", plain)), 1],  # `lab (2)`, `lab (1)`, `lab`
        path,
    )
