"""A phone keeps a token for each table, until that table revokes it."""

from urllib.parse import urlsplit

from tests.support.fights import SKIRMISH, affray
from tests.support.hosts import ConnectedSeat, serve
from tests.support.web import invite


def kept_by(phone):
    return phone.page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_another_table_at_the_same_address_costs_a_phone_neither_seat(visit):
    def swap(name, encounter=None):
        affray("serve", "--stop")
        serve(encounter, f"{name}.jsonl", web=urlsplit(link).port, seed=2)

    serve(web=0)
    phone = visit(link := invite("sam", "Kira"))
    phone.sees("Your turn")
    swap("b", SKIRMISH.replace("Kira", "Pip"))
    phone.sees("Join the table")
    assert "Kira" not in phone.page.content()
    swap("a")
    phone.sees("Kira's turn")
    swap("b")
    phone.open(invite("sam", "Pip", "b"))
    phone.sees("Pip's turn")
    swap("a")
    phone.open(link.partition("#")[0])
    phone.sees("Kira's turn")


def test_an_old_link_leaves_the_good_token_alone_and_revoking_erases_it(visit):
    serve(web=0)
    old = invite("sam", "Kira")
    affray("invite", "sam", "--revoke")
    phone = visit(old)
    phone.sees("has no seat")
    phone.open(link := invite("sam", "Kira"))
    phone.sees("Your turn")
    for address in (old, link.partition("#")[0]):
        phone.open(address)
        phone.sees("Your turn")
    with ConnectedSeat() as gm:
        gm.do("unseat guest sam")
    phone.sees("taken your seat away")
    assert link.partition("#s=")[2] not in kept_by(phone)


def test_two_tabs_hold_two_seats_and_a_revoked_one_does_not_fall_into_the_other(visit):
    serve(web=0)
    laptop = visit(invite("sam", "Kira"))
    laptop.sees("Your turn")
    first = laptop.page
    laptop.open(invite("tv", "spectator"))
    laptop.sees("Kira's turn")
    second, laptop.page = laptop.page, first
    first.reload()
    laptop.sees("Your turn")
    laptop.page = second
    affray("invite", "tv", "--revoke")
    laptop.sees("taken your seat away")
    second.reload()
    laptop.sees("Join the table")
