"""`affray invite --web`: making, listing and revoking the links that seat a guest in a browser."""

from argparse import Namespace

from affray.base import system
from affray.base.text import columns
from affray.cli.printing import print_json, print_lines, warn
from affray.cli.serve_and_join import gm_seat, own_table
from affray.network.discovery import Caller, find_tables
from affray.table.seat_commands import GUEST, guest_name
from affray.views.attendance import NOT_ENCRYPTED
from affray.web.guest_list import revoke_everywhere


def print_link(arguments: Namespace) -> None:
    guest = guest_name(arguments.name)
    with gm_seat(own_table(arguments.table)) as gm:
        # The seat comes before the link, so that a refused seat leaves no link behind.
        if arguments.seat and gm.attendance().web:
            gm.send(f"seat {guest} {arguments.seat}", gm.view().number)
        link, attendance = gm.browsers().link_for(guest), gm.attendance()
    print(link, flush=True)
    seat = next((holder.seat for holder in attendance.holders if holder.user == guest), None)
    warn(f"{guest}: {seat}" if seat else f"In the fight, press T to seat them, or type `seat {guest} NAME`.")
    warn("Whoever has that link has the seat, so send it only to them.")
    if attendance.web and not attendance.web.is_on_loopback:
        warn(f"{NOT_ENCRYPTED}.")


def list_links(arguments: Namespace) -> None:
    with gm_seat(own_table(arguments.table)) as gm:
        web = gm.attendance().web
        links = [(guest.removeprefix(GUEST), gm.browsers().link_for(guest)) for guest in (web.guests if web else ())]
    if arguments.json:
        print_json({"links": [{"name": name, "link": link} for name, link in links]})
    elif links:
        print_lines(columns(links))
    else:
        warn("Nobody has a link to that table" if web else "That table is closed to browsers")


def revoke_links(guest: str) -> int:
    """End the guest's links to all of this user's tables, running or not, and return how many there were."""
    count = 0
    for table in find_tables(Caller(), system.own_user())[0]:
        with gm_seat(table) as gm:
            count += gm.browsers().revoke_link(guest)
    return count + revoke_everywhere(guest)
