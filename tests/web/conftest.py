import pytest
from playwright.sync_api import sync_playwright

from tests.support.browser import CHROMIUM, PHONE, Visitor
from tests.support.hosts import home  # noqa: F401 (home is a fixture)


@pytest.fixture(autouse=True)
def _own_tables(tables):
    """Every test here hosts a table."""


# Playwright keeps an event loop running, which would stop another module's async tests if it lasted the session.
@pytest.fixture(scope="module")
def chromium():
    if CHROMIUM is None:
        pytest.skip("needs chromium-headless-shell or chromium on the PATH, or its path in $AFFRAY_CHROMIUM")
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        flags = ["--disable-gpu", "--disable-quic", "--disable-sync", "--no-proxy-server", only_loopback]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium):
    """Open a link in a new browser, which is a phone's unless another device is given."""
    visitors = []

    def open_link(link, device=PHONE):
        visitors.append(Visitor(chromium, link, device))
        return visitors[-1]

    yield open_link
    for visitor in visitors:
        visitor.context.close()
    # A page that has lost its host asks whether it is back, and a relay hangs up on it.
    hung_up = ("ERR_SOCKET_NOT_CONNECTED", "ERR_EMPTY_RESPONSE")
    assert [fault for visitor in visitors for fault in visitor.faults if not fault.endswith(hung_up)] == []
