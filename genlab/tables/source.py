"""Where the bytes come from, what format they hold, and their encoding."""

import codecs
import io
import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Literal

import chardet

from genlab.errors import InputError
from genlab.language import _, lazy_gettext, translate
from genlab.tables import limits

TableSource = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]
Content = Path | bytes  # a file stays on disk, as its text can be far larger than its table
FileType = Literal["text", "workbook", "parquet", "frame"]

# Python's name for each encoding that a menu offers, and its name in words.
ENCODINGS: dict[str, str] = {
    "utf-8": lazy_gettext("Unicode (UTF-8)"),
    "utf-16": lazy_gettext("Unicode (UTF-16)"),
    "cp1252": lazy_gettext("Western European (Windows)"),
    "mac-roman": lazy_gettext("Western European (Mac)"),
    "cp850": lazy_gettext("Western European (DOS)"),
    "cp1250": lazy_gettext("Central European (Windows)"),
    "cp1257": lazy_gettext("Baltic (Windows)"),
    "cp1251": lazy_gettext("Cyrillic (Windows)"),
    "cp1253": lazy_gettext("Greek (Windows)"),
    "cp1254": lazy_gettext("Turkish (Windows)"),
    "cp1255": lazy_gettext("Hebrew (Windows)"),
    "cp1256": lazy_gettext("Arabic (Windows)"),
    "cp874": lazy_gettext("Thai (Windows)"),
    "gb18030": lazy_gettext("Simplified Chinese (GB18030)"),
    "big5": lazy_gettext("Traditional Chinese (Big5)"),
    "cp932": lazy_gettext("Japanese (Shift JIS)"),
    "cp949": lazy_gettext("Korean (Windows)"),
}
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
DETECTED = (*UNICODE, "cp1250", "cp1251", "cp1252", "gb18030", "big5", "cp932", "cp949")
# Letters, with the digits inside GB18030's four-byte characters and the zero bytes of UTF-16.
_WORD = re.compile(rb"(?:\0?(?:[^\0]\0){4,}(?:[^\0]\Z)?|[\x81-\xfe]\d[\x81-\xfe]\d|[@-\xff])+")
NOT_TABLES = {
    rb"%PDF-": lazy_gettext("a PDF document"),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": lazy_gettext("an image"),
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a": lazy_gettext(
        "a compressed archive"
    ),
    rb"(?i)(\s*%.*\n)*\s*@relation\s": lazy_gettext("in ARFF format"),
    rb"SQLite format 3": lazy_gettext("a SQLite database"),
    rb"\{\\rtf": lazy_gettext("a rich-text document"),
    rb"(?i)\s*<(!doctype|html|\?xml|table[\s>])": lazy_gettext("HTML or XML"),
    rb'\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\[': "JSON",
}
CAUSES: dict[type[OSError], str] = {
    FileNotFoundError: lazy_gettext("No such file or directory"),
    IsADirectoryError: lazy_gettext("Is a directory"),
    PermissionError: lazy_gettext("Permission denied"),
}


def load(source: TableSource) -> tuple[Content, bool]:
    """The content, within the limit, and whether it came as text and is now UTF-8."""
    if isinstance(source, str | os.PathLike):
        return _from_path(os.fspath(source)), False
    if isinstance(source, bytes | bytearray | memoryview):
        limits.check_bytes(len(source))
        return bytes(source), False
    if not hasattr(source, "read"):
        kind = type(source).__name__
        raise InputError(_("A table is read from a path, bytes or a file, not {kind}.", kind=kind))
    if isinstance(source, io.BytesIO | io.StringIO):
        data = source.getvalue()  # an upload is read again at each correction
    else:
        data = source.read(limits.MAX_BYTES + 1)
    limits.check_bytes(len(data))
    return (data.encode(errors="replace"), True) if isinstance(data, str) else (data, False)


def _from_path(name: str) -> Content:
    if re.match(r"[a-zA-Z][\w+.-]+://", name):
        raise InputError(_("Addresses are not fetched: download the file and give its path."))
    try:
        path = Path(name).expanduser()
        with path.open("rb") as file:
            content = path if path.is_file() else file.read(limits.MAX_BYTES + 1)
    except OSError as error:
        cause = CAUSES.get(type(error), error.strerror)
        message = _("Cannot open {name!r}: {cause}.", name=name[:200], cause=cause)
        raise InputError(message) from None
    limits.check_bytes(len(content) if isinstance(content, bytes) else content.stat().st_size)
    return content


def open_bytes(content: Content) -> IO[bytes]:
    return io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")


def blocks(content: Content) -> Iterator[bytes]:
    """Whole lines, in pieces that fit the processor's cache."""
    with open_bytes(content) as file:
        while block := file.read(2**18) + file.readline():
            yield block


def file_type(content: Content) -> FileType:
    with open_bytes(content) as file:
        start = file.read(2**15).removeprefix(codecs.BOM_UTF8)
    if not start:
        raise InputError(_("The file is empty."))
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "workbook"
    if start.startswith(b"PAR1\x15"):
        return "parquet"
    for signature, what in NOT_TABLES.items():
        if re.match(signature, start):
            raise InputError(
                _("The file is {what}: give the table as CSV, Excel or Parquet.", what=what)
            )
    return "text"


def detect_encoding(content: Content) -> str:
    """Judged by the distinct words that are not ASCII, which a table's digits would drown."""
    foreign = islice((part for part in blocks(content) if not part.isascii() or 0 in part), 2)
    words = dict.fromkeys(word for part in foreign for word in _WORD.findall(part))
    sample = b" ".join(word for word in words if not word.isascii() or 0 in word)
    found = chardet.detect(sample, include_encodings=DETECTED, prefer_superset=True)
    return found["encoding"] or "utf-8"


def encoding_name(codec: str) -> str:
    return translate(ENCODINGS.get(re.sub(r"-(sig|le|be)$|hkscs$", "", codec), codec))
