"""Reading a guest's public key. OpenSSH's own `ssh-keygen` converts it and checks it."""

import subprocess

from msgspec import Struct

from affray.base.errors import AffrayError

_PRIVATE_MARKS = ("PRIVATE KEY", "PuTTY-User-Key-File")
_FORMAT_BY_FIRST_LINE = {
    "---- BEGIN SSH2 PUBLIC KEY ----": "RFC4716",
    "-----BEGIN PUBLIC KEY-----": "PKCS8",
    "-----BEGIN RSA PUBLIC KEY-----": "PEM",
}
_NOT_A_KEY = "That is not a whole OpenSSH public key, which is one line like `ssh-ed25519 AAAAC3... name`"


class PublicKey(Struct, frozen=True):
    """A key without its comment or options, so that nothing which came with it can reach `authorized_keys`."""

    kind: str
    data: str

    def __str__(self) -> str:
        return f"{self.kind} {self.data}"

    def fingerprint(self) -> str | None:
        """Return the fingerprint that `ssh-keygen -l` prints, or None if the key is not valid."""
        described = _ssh_keygen(str(self), "-l").split()
        return described[1] if described else None


def read_public_key(text: str) -> PublicKey:
    """Read one key in OpenSSH's format, in the RFC 4716 format that PuTTY saves, or in PEM."""
    if any(mark in text for mark in _PRIVATE_MARKS):
        raise AffrayError(
            "That is a private key, which its owner must keep; ask them for the file that ends in .pub, "
            "or for the one that PuTTYgen's `Save public key` writes"
        )
    stripped = (line.strip() for line in text.lstrip("\ufeff").splitlines())
    lines = [line for line in stripped if line and not line.startswith("#")]
    if lines and lines[0] in _FORMAT_BY_FIRST_LINE:
        lines = _convert(lines)
    if len(lines) > 1:
        raise AffrayError(
            f"That has {len(lines)} lines, and an OpenSSH public key is one; "
            "give one key at a time, and join its lines if a mail program has wrapped it"
        )
    words = lines[0].split() if lines else []
    if len(words) < 2:
        raise AffrayError(_NOT_A_KEY)
    key = PublicKey(words[0], words[1])
    if not str(key).isprintable() or key.fingerprint() is None:
        raise AffrayError(_NOT_A_KEY)
    if "-cert-" in key.kind:
        raise AffrayError("That is a certificate; ask for the key itself, whose file name has no `-cert`")
    if key.kind == "ssh-dss":
        raise AffrayError("OpenSSH no longer accepts DSA keys; ask for a new key, made with `ssh-keygen -t ed25519`")
    return key


def _convert(lines: list[str]) -> list[str]:
    """Return the key in OpenSSH's format, or no lines if it is damaged."""
    # ssh-keygen would convert the first key and ignore the rest.
    if any(line in _FORMAT_BY_FIRST_LINE for line in lines[1:]) or " KEY" not in lines[-1]:
        raise AffrayError("That key must finish with its END line; give one key at a time, and all of it")
    return _ssh_keygen("\n".join(lines), "-i", "-m", _FORMAT_BY_FIRST_LINE[lines[0]]).splitlines()


def _ssh_keygen(text: str, *flags: str) -> str:
    """Return what ssh-keygen prints about the text, or nothing if it rejects the text."""
    try:
        result = subprocess.run(
            ["ssh-keygen", *flags, "-f", "/dev/stdin"], input=f"{text}\n".encode(errors="replace"), capture_output=True
        )
    except FileNotFoundError:
        raise AffrayError("Reading a key needs `ssh-keygen`, which is not on your PATH; install OpenSSH") from None
    return result.stdout.decode(errors="replace") if result.returncode == 0 else ""
