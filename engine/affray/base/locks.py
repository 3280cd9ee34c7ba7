"""Makes a user's Affray processes take turns at reading a file, changing it and writing it back."""

import contextlib
from collections.abc import Iterator

from affray.base.errors import AffrayError
from affray.base.paths import data_folder

_PATIENCE_SECONDS = 10


@contextlib.contextmanager
def changing_files() -> Iterator[None]:
    """Hold the lock from the read to the write. Blocks may be nested.

    There is one lock for all files, since each change takes a moment, and no lock file then litters a user's folders.
    """
    # filelock is slow to load, and most runs change no file.
    from filelock import FileLock, Timeout

    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(FileLock(data_folder() / "files.lock", _PATIENCE_SECONDS, is_singleton=True))
        except Timeout:
            raise AffrayError("Another Affray is stuck while writing a file; resume or end it, and try again") from None
        except OSError:
            # A data folder that cannot be written must not stop the GM from saving a file somewhere else.
            pass
        yield
