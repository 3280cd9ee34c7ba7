import contextlib
import gc
import os
import signal
import sys
import tempfile
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from affray.base import system
from affray.base.collector import OBJECTS_BETWEEN_COLLECTIONS_IN_A_WORKER, collect_less
from affray.network import discovery

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")
pytest.register_assert_rewrite("tests.support")

# Many containers turn bytecode off, and compiling Affray again would be half of every command that a test starts.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

WINDOWS = sys.platform == "win32"
SLOW = (
    *("hosting/*", "web/*", "tui/test_builder", "tui/test_host_failures", "tui/test_random_input"),
    *(
        "tui/test_terminal_*",
        "tui/test_forecast",
        "forecast/test_simulate",
        "forecast/test_tune",
        "tactics/test_judgment",
    ),
    *("project/test_fuzz", "project/test_properties"),
)
"""`-m "not slow"` leaves out these files, which start many processes or play thousands of random turns."""


if WINDOWS:
    collect_ignore = ["hosting/test_ssh.py", "hosting/test_suspended_host.py", "history/test_save_under_other_hands.py"]


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out of the quick run")
    # Under nohup or in a script's background these signals are ignored, and the commands under test would inherit
    # that. A handler is not inherited, so one that does nothing shields the test run alone.
    for number in (signal.SIGINT, *(() if WINDOWS else (signal.SIGHUP,))):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    # Many tests wait for a terminal, a host or a browser, and another test can use the core meanwhile.
    return system.cores() * 3 // 2


def pytest_itemcollected(item):
    if any(item.path.match(f"tests/{pattern}.py") for pattern in SLOW):
        item.add_marker("slow")


def pytest_collection_modifyitems(items):
    # These wait the most, so they go first, while there is other work for the cores.
    items.sort(key=lambda item: item.path.parent.name not in ("web", "hosting"))


def pytest_collection_finish():
    # Searching every imported module for garbage, again and again, would slow all the tests.
    gc.collect()
    collect_less(OBJECTS_BETWEEN_COLLECTIONS_IN_A_WORKER)


@pytest.fixture(scope="session")
def plain_config(tmp_path_factory):
    path = tmp_path_factory.mktemp("config") / "config.toml"
    path.write_text("tips = false")
    return path


@pytest.fixture
def tables(monkeypatch, tmp_path):
    """A folder for sockets, whose paths must be short. Whatever is hosted there is closed afterwards."""
    # A host checks the invitations in the home folder, and may switch them off.
    (tmp_path / "home").mkdir(mode=0o700, exist_ok=True)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("USERPROFILE", str(tmp_path / "home"))
    with tempfile.TemporaryDirectory(dir=system.tables_folder(), ignore_cleanup_errors=True) as folder:
        Path(folder).chmod(0o1777)
        monkeypatch.setenv("AFFRAY_TABLES", folder)
        yield Path(folder)
        for table in discovery.find_tables(discovery.Caller(), system.own_user())[0]:
            with contextlib.suppress(OSError):
                discovery.Connection(table.socket, discovery.Caller(), "stop").close()
        deadline = time.monotonic() + 2
        while discovery.find_tables(discovery.Caller())[0] and time.monotonic() < deadline:
            time.sleep(0.02)


@pytest.fixture
def server():
    """An OpenSSH server."""
    from tests.support.ssh import Server

    started = Server()
    yield started
    started.process.terminate()
    started.process.wait()


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch, plain_config):
    """Each test works in an empty folder, on a plain UTF-8 color terminal."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AFFRAY_SAVES", str(tmp_path / "kept"))
    monkeypatch.setenv("AFFRAY_DATA", str(tmp_path / ".data"))
    monkeypatch.setenv("AFFRAY_CONFIG", str(plain_config))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    for name in ("NO_COLOR", "AFFRAY_ASCII", "COLUMNS", "LINES"):
        monkeypatch.delenv(name, raising=False)
