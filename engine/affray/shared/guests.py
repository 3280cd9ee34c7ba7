"""Guests with no account: the `authorized_keys` line that lands one in their seat, and nowhere else."""

import base64
import binascii
import os
import shlex
import sys

from affray.errors import AffrayError
from affray.log.seating import GUEST

_KEY_TYPES = ("ssh-ed25519", "ssh-rsa", "ecdsa-sha2-", "sk-ssh-ed25519@", "sk-ecdsa-sha2-")


def authorized_line(public_key: str, guest: str) -> str:
    """Nothing of the key's text is copied but its type and its checked data, so it can bring no options of its own."""
    name = guest.removeprefix(GUEST)
    # -P keeps the home folder, where SSH starts, off the path that modules are loaded from.
    command = [sys.executable, "-P", "-m", "affray", "join", "--guest", name]
    if folder := os.environ.get("AFFRAY_TABLES"):
        command[:0] = ["env", f"AFFRAY_TABLES={os.path.abspath(folder)}"]  # noqa: PTH100 (resolve would follow links)
    forced = f"exec {shlex.join(command)}"
    if not forced.isprintable() or "\\" in forced:
        raise AffrayError("OpenSSH cannot quote the path of this Python, or of $AFFRAY_TABLES; use a plainer one")
    escaped = forced.replace('"', '\\"')
    return f'restrict,pty,command="{escaped}" {_checked(public_key)} affray-guest-{name}'


def _checked(text: str) -> str:
    if "PRIVATE KEY" in text:
        raise AffrayError("That is a private key, which its owner must keep; ask them for the file that ends in .pub")
    lines = [line.split() for line in text.lstrip("\ufeff").splitlines() if line.strip() and not line.startswith("#")]
    if len(lines) != 1:
        raise AffrayError(f"That has {len(lines)} lines, and a public key is one; give one key at a time")
    kind, data = (*lines[0], "")[:2]
    try:
        fields = _fields(base64.b64decode(data, validate=True))
    except (binascii.Error, ValueError):
        fields = []
    if not kind.startswith(_KEY_TYPES) or "cert" in kind or len(fields) < 2 or fields[0] != kind.encode():
        raise AffrayError("That is not a whole OpenSSH public key, which is one line like `ssh-ed25519 AAAAC3... name`")
    return f"{kind} {data}"


def _fields(blob: bytes) -> list[bytes]:
    """Each comes after its length. There are none if the key is cut short."""
    fields = []
    while blob:
        end = 4 + int.from_bytes(blob[:4])
        if end > len(blob):
            return []
        fields.append(blob[4:end])
        blob = blob[end:]
    return fields
