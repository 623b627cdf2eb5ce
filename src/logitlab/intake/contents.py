"""What an entry holds. To the portable reader, this adds archives and a guess at code pages."""

from collections.abc import Sequence
from dataclasses import replace

from logitlab.intake import archives
from logitlab.intake.entry import Entry
from logitlab.portable.reading.decoding import decode_upload
from logitlab.portable.reading.fetching import Walk
from logitlab.portable.reading.limits import TooLarge
from logitlab.portable.reading.model import Texts, Upload
from logitlab.portable.reading.tree import as_submission

CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp1253", "mac_roman", "cp932", "gb18030", "cp949", "cp950")


def fetch(entry: Entry) -> Upload:
    """Read what one student handed in. It never raises, and parses nothing."""
    walk = Walk(archives.unpack)
    try:
        for part in entry.parts:
            walk.visit(as_submission(part.node), part.name, part.upload)
        upload = walk.read()
    except TooLarge as refusal:
        upload = Upload({}, (refusal.note,))
    return replace(upload, notes=(*entry.notes, *upload.notes))


def decode(upload: Upload) -> Texts:
    return decode_upload(upload, guess_text)


def guess_text(data: bytes, code_pages: Sequence[str] = CODE_PAGES) -> str | None:
    from charset_normalizer import from_bytes

    guess = from_bytes(data, cp_isolation=list(code_pages)).best()
    return str(guess) if guess else None
