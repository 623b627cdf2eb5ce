"""Zip and tar archives as folders. Nothing is unpacked to disk."""

import bz2
import copy
import gzip
import io
import lzma
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO

from logitlab.portable.reading import limits
from logitlab.portable.reading.fetching import read_whole
from logitlab.portable.reading.limits import Budget, TooLarge, Unreadable
from logitlab.portable.reading.names import decode_name, nfc, path_parts
from logitlab.portable.reading.tree import DiskFile, File, Folder, MemoryFile, Node, open_source, pack

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # bits of a zip member's flags
_UNICODE_PATH = 0x7075  # the extra field in which 7-Zip and WinZip put the true name
_STREAMS = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}


@dataclass(frozen=True)
class ZipMember(File):
    """It knows where its bytes begin, so reading it never needs the zip's index again."""

    archive: DiskFile | bytes = field(repr=False)
    info: zipfile.ZipInfo = field(compare=False)

    def size(self) -> int:
        return self.info.file_size

    def read(self, limit: int) -> bytes:
        if stat.S_ISLNK(self.info.external_attr >> 16):
            raise Unreadable("is a link, which was not followed. Hand in the file itself.")
        if self.info.flag_bits & _ENCRYPTED:
            raise Unreadable("is locked with a password. Hand in a zip that has none.")
        limit = min(limit, self.size())
        with open_source(self.archive) as stream, _damage_named():
            stream.seek(self.info.header_offset)
            name_length, extra_length = struct.unpack("<26xHH", stream.read(30))
            stream.seek(name_length + extra_length, io.SEEK_CUR)
            data = _read_up_to(self._unpacked(stream), limit)
            if len(data) < limit:
                raise EOFError
            return data

    def _unpacked(self, stream: IO[bytes]) -> io.BufferedIOBase:
        if self.info.compress_type != zipfile.ZIP_BZIP2:
            return zipfile.ZipExtFile(stream, "r", self.info)
        # zipfile puts no bound on what a few bytes of bzip2 expand to.
        stored = copy.copy(self.info)
        stored.compress_type, stored.file_size = zipfile.ZIP_STORED, stored.compress_size
        del stored.CRC
        return bz2.BZ2File(zipfile.ZipExtFile(stream, "r", stored))


def open_zip(name: str, archive: DiskFile | bytes, index_limit: int = limits.ZIP_INDEX_BYTES) -> Folder:
    with open_source(archive) as stream, _damage_named():
        infos = zipfile.ZipFile(_ShortReads(stream, index_limit)).infolist()

    def members() -> Iterator[tuple[list[str], File | None]]:
        for info in reversed(infos):  # of two members with one name, the later is the newer
            path = _member_name(info)
            if parts := path_parts(path):
                yield parts, None if path.endswith(("/", "\\")) else ZipMember(parts[-1], archive, info)

    return pack(name, members())


def unpack(file: File, kind: str, budget: Budget) -> Node:
    """Open an archive of a kind that `formats.archive_kind` gives."""
    if kind == "zip":
        return open_zip(file.name, file if isinstance(file, DiskFile) else read_whole(file, budget))
    if kind == "tar":
        return _open_tar(file.name, file.data if isinstance(file, MemoryFile) else read_whole(file, budget))
    return MemoryFile(file.name.rpartition(".")[0] or file.name, _decompress(read_whole(file, budget), budget))


def _decompress(data: bytes, budget: Budget) -> bytes:
    """Undo gzip, bzip2 or xz."""
    opener = next(opener for magic, opener in _STREAMS.items() if data.startswith(magic))
    with _damage_named(), opener(io.BytesIO(data)) as stream:  # type: ignore[operator]
        unpacked = _read_up_to(stream, budget.left + 1)
    budget.spend(len(unpacked))
    return unpacked


def _open_tar(name: str, data: bytes) -> Folder:
    """Open a plain tar. Its links, devices and sparse files are left out."""
    members: list[tuple[list[str], File | None]] = []
    with _damage_named(), tarfile.open(fileobj=io.BytesIO(data), mode="r:", errors="replace") as archive:
        for number, info in enumerate(archive):
            if number >= limits.TAR_MEMBERS:
                raise TooLarge(f"a tar archive has more than {limits.TAR_MEMBERS:,} members")
            if info.isreg() and not info.issparse() and (parts := path_parts(nfc(info.name))):
                content = data[info.offset_data : info.offset_data + info.size]
                members.append((parts, MemoryFile(parts[-1], content)))
    return pack(name, reversed(members))


def _member_name(info: zipfile.ZipInfo) -> str:
    if info.flag_bits & _UTF8_NAME:
        return nfc(info.filename)
    raw, extra = info.orig_filename.encode("cp437"), info.extra
    while len(extra) >= 4:
        tag, length = struct.unpack("<HH", extra[:4])
        if tag == _UNICODE_PATH and extra[5:9] == struct.pack("<L", zlib.crc32(raw)):
            return nfc(decode_name(extra[9 : 4 + length]))
        extra = extra[4 + length :]
    return nfc(decode_name(raw))


def _read_up_to(stream: io.BufferedIOBase, limit: int) -> bytes:
    """Read in small steps, since a decompressor's output is bounded only by what it is fed."""
    data = io.BytesIO()
    while chunk := stream.read(min(4096, limit - data.tell())):
        data.write(chunk)
    return data.getvalue()


class _ShortReads:
    """A stream that refuses a long read, which is how zipfile takes in an index."""

    def __init__(self, stream: IO[bytes], limit: int) -> None:
        self._stream, self._limit = stream, limit
        self.seek, self.tell = stream.seek, stream.tell

    def read(self, size: int = -1) -> bytes:
        if size > self._limit:
            raise TooLarge(f"a zip's list of files is longer than {self._limit // limits.MB} MB")
        return self._stream.read(size)


@contextmanager
def _damage_named() -> Iterator[None]:
    try:
        yield
    except TooLarge:
        raise
    except NotImplementedError as error:
        raise Unreadable("is packed by an unusual method. Hand in an ordinary zip.") from error
    except Exception as error:  # each decompressor has errors of its own
        raise Unreadable("is damaged or cut off. Pack it again, and hand in the new archive.") from error
