"""Write a file so that a failure leaves an earlier one whole."""

import os
import shutil
from pathlib import Path


def write_file(path: Path, content: bytes) -> None:
    """Write beside the file, and then rename."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            path.write_bytes(content)
            return
        target = path.resolve()  # a link goes on pointing at the file
        partial = target.with_name(f".genlab-{os.getpid()}.partial")
        try:
            with partial.open("wb") as file:
                if target.exists():
                    target.open("ab").close()  # renaming alone would overwrite a read-only file
                    shutil.copymode(target, partial)
                file.write(content)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as problem:
        raise OSError(problem.errno, problem.strerror, path) from problem
