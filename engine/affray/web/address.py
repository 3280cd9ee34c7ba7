"""Where a table listens for browsers, and the names by which they may reach it."""

import errno
import ipaddress
import re
import socket
from urllib.parse import urlsplit

import ifaddr
from msgspec import Struct

from affray.base import system
from affray.base.errors import Refused
from affray.base.text import clean, quote_value
from affray.views.attendance import Network

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8765

_HOST = r"\[[0-9a-f:.]+\]|[a-z0-9_.-]+"
_EVERY_NETWORK = ("0.0.0.0", "::")
_DEFAULT_PORTS = {"http": 80, "https": 443}


class Address(Struct, frozen=True):
    host: str
    port: int
    public_url: str = ""
    """The address that players use, if a proxy or a router stands between them and the host."""

    @property
    def url(self) -> str:
        """What every link begins with."""
        if self.public_url:
            return self.public_url
        host = self.host
        if host in _EVERY_NETWORK:
            host = next((one.host for one in networks()), LOOPBACK)
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}/"

    @property
    def is_on_loopback(self) -> bool:
        return _is_loopback(self.host)

    def allows_host(self, header: str, local_address: str) -> bool:
        """Check a request's `Host`, so that another site cannot point a name of its own at the table.

        Any port will do, since a tunnel may change it.
        """
        found = re.fullmatch(f"({_HOST})(:[0-9]{{1,5}})?", header.lower())
        name = found[1].strip("[]") if found else ""
        return _is_loopback(name) or name in (self.host, local_address, urlsplit(self.public_url).hostname)

    def allows_origin(self, origin: str, host_header: str) -> bool:
        """Check that a socket is opened by the table's own page."""
        public = urlsplit(self.public_url)
        is_public = bool(self.public_url) and origin.lower() == f"{public.scheme}://{public.netloc}"
        return is_public or origin.lower() == f"http://{host_header.lower()}"


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def read_address(typed: str, public_url: str = "") -> Address:
    found = re.fullmatch(f"(?:({_HOST})?:)?([0-9]{{1,5}})", typed.strip().lower())
    if not found or int(found[2]) > 65535:
        raise Refused(
            f"{quote_value(typed)} is not an address to listen on; "
            f"give a port such as {USUAL_PORT}, or HOST:PORT such as 192.168.1.20:{USUAL_PORT}"
        )
    return Address((found[1] or LOOPBACK).strip("[]"), int(found[2]), read_public_url(public_url))


def read_public_url(typed: str) -> str:
    """Return the address as a browser would write it, with a slash at the end."""
    if not typed.strip():
        return ""
    found = re.fullmatch(f"(https?)://({_HOST})(?::([0-9]{{1,5}}))?(/[\\w./~%-]*)?", typed.strip(), re.I | re.A)
    if not found:
        raise Refused(f"{quote_value(typed)} is not a web address; write one such as https://table.example.org")
    scheme, host, port, path = found[1].lower(), found[2].lower(), found[3], found[4] or ""
    shown_port = f":{int(port)}" if port and int(port) != _DEFAULT_PORTS[scheme] else ""
    return f"{scheme}://{host}{shown_port}{path.rstrip('/')}/"


def networks() -> list[Network]:
    """List this machine's IPv4 addresses that another device might reach. A home network's usually comes first."""
    found = [
        Network(clean(adapter.nice_name), one.ip)
        for adapter in ifaddr.get_adapters()
        if not system.is_interface_down(adapter.name)
        for one in adapter.ips
        if isinstance(one.ip, str) and not _is_loopback(one.ip) and not ipaddress.ip_address(one.ip).is_link_local
    ]
    # Containers' bridges are nearly always in 172.16.0.0/12.
    return sorted(found, key=lambda one: (not one.host.startswith("192.168."), one.host.startswith("172.")))


def listen(address: Address) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
        return socket.create_server((address.host, address.port), family=family, backlog=128)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            problem = "another program or table has that port; give another port"
        elif error.errno == errno.EACCES:
            problem = f"only root may use that port; give one such as {USUAL_PORT}"
        else:
            own = ", ".join((*(one.host for one in networks()), LOOPBACK))
            problem = f"that is not an address of this machine; it has {own}"
        raise Refused(f"The table cannot listen on {address.host}:{address.port}: {problem}") from None
