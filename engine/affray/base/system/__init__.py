"""All that differs between Windows and POSIX. Both modules give the same names, and `posix.py` explains each."""

import sys

if sys.platform == "win32":
    from affray.base.system.windows import *  # noqa: F403
else:
    from affray.base.system.posix import *  # noqa: F403
