import pytest
from hypothesis import HealthCheck, settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")
pytest.register_assert_rewrite("support")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Each test works in an empty folder, on a plain UTF-8 color terminal."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AFFRAY_SAVES", str(tmp_path / "kept"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    for name in ("NO_COLOR", "AFFRAY_ASCII", "COLUMNS", "LINES"):
        monkeypatch.delenv(name, raising=False)
