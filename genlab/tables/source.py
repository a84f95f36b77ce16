"""Where the bytes come from, what format they hold, and their encoding."""

import codecs
import io
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

import chardet

from genlab.errors import InputError
from genlab.language import _, lazy_gettext
from genlab.tables import limits
from genlab.tables.notes import AmbiguityError

Source = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]
Content = Path | bytes  # a file stays on disk, as its text can be far larger than its table
Format = Literal["text", "workbook", "parquet", "frame"]

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
ENCODINGS = ("ascii", *UNICODE, "cp1252", "cp1251", "gb18030", "big5")
CLEAR = 3  # times the next encoding's score: closer calls are wrong about as often as right
NO_SEPARATOR = "\x1f"  # parsers need one, even for a single column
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


@dataclass(frozen=True)
class Text:
    content: Content
    encoding: str
    separator: str | None

    def open(self) -> IO[str]:
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        return io.TextIOWrapper(open_bytes(self.content), encoding, newline="")


def load(source: Source) -> tuple[Content, bool]:
    """The content, within the limit, and whether it came as text and is now UTF-8."""
    if isinstance(source, str | os.PathLike):
        return _from_path(os.fspath(source)), False
    if isinstance(source, bytes | bytearray | memoryview):
        limits.check_bytes(len(source))
        return bytes(source), False
    if not hasattr(source, "read"):
        raise InputError(
            _(
                "A table is read from a path, bytes or a file, not {kind}.",
                kind=type(source).__name__,
            )
        )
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
        raise InputError(
            _("Cannot open {name!r}: {cause}.", name=name[:200], cause=cause)
        ) from None
    limits.check_bytes(size(content))
    return content


def size(content: Content) -> int:
    return len(content) if isinstance(content, bytes) else content.stat().st_size


def open_bytes(content: Content) -> IO[bytes]:
    return io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")


def format_of(content: Content) -> Format:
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


def encoding_of(content: Content) -> str:
    with open_bytes(content) as file:
        start = file.read(chardet.DEFAULT_MAX_BYTES + 1)
    ranked = chardet.detect_all(start, ignore_threshold=True, include_encodings=ENCODINGS)
    rivals = [found for found in ranked if CLEAR * found["confidence"] > ranked[0]["confidence"]]
    if len(rivals) > 1 and not start.isascii():
        first, second = (codecs.lookup(str(found["encoding"])).name for found in rivals[:2])
        raise AmbiguityError(
            _(
                "The file is not UTF-8, and its text could be {first} or {second}.",
                first=first,
                second=second,
            ),
            "encoding",
            (first, second),
        )
    return (ranked[0]["encoding"] or "utf-8").replace("ascii", "utf-8")
