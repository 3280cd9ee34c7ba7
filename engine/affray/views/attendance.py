"""The plain data of the GM's table screen: who has a seat, and who asks for one."""

from msgspec import Struct

NOT_ENCRYPTED = "The traffic is not encrypted: anyone on this network can read it, and could take a player's seat"


class SeatHolder(Struct, frozen=True):
    user: str
    seat: str
    screens: int
    """How many screens this user has connected."""
    plays: tuple[str, ...] = ()


class Network(Struct, frozen=True):
    """A network that the host's machine is on."""

    name: str
    host: str


class SeatRequest(Struct, frozen=True):
    """Someone has given the table's code from a browser. `name` and `hero` are whatever they typed."""

    number: int
    name: str
    hero: str
    watches: bool
    peer: str
    """The address that they came from."""
    namesakes: tuple[str, ...]
    """The guests of that name who have a seat already, such as `guest sam` and `guest sam2`."""

    def __str__(self) -> str:
        return f"{self.name} asks to {'watch' if self.watches else f'play {self.hero}'.strip()}"


class WebTable(Struct, frozen=True):
    """How browsers reach a table."""

    url: str
    code: str
    is_on_loopback: bool
    requests: tuple[SeatRequest, ...]
    guests: tuple[str, ...]
    """The guests who have a link."""

    @property
    def join_link(self) -> str:
        return f"{self.url}#c={self.code}"

    @property
    def spaced_code(self) -> str:
        return f"{self.code[:4]}-{self.code[4:]}"


class Attendance(Struct, frozen=True):
    table: str | None
    """The table's name, or None if the table is not shared."""
    holders: tuple[SeatHolder, ...]
    waiting: tuple[str, ...] = ()
    """The guests who have connected and have no seat, such as `guest sam`."""
    invited: tuple[str, ...] = ()
    """The other invited guests who have no seat."""
    web: WebTable | None = None
    """Only the table's owner is told this, and only while browsers can join."""
    problem: str = ""
    """For the table's owner: why the invitations by SSH are switched off."""
