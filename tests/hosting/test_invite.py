"""`affray invite`, in a temporary home folder."""

import os
import shlex
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

from affray.base import system
from affray.hosting import guests
from tests.support.fights import AFFRAY, SKIRMISH, affray, is_running, write
from tests.support.hosts import (
    ConnectedSeat,
    home,  # noqa: F401 (home is a fixture)
    keys_file,
    new_key,
)

pytestmark = [
    pytest.mark.usefixtures("tables"),
    pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs openssh-client"),
]
STARTUP_FILES = {"bash": ".bashrc", "zsh": ".zshenv", "fish": ".config/fish/config.fish"}


@pytest.fixture
def login(monkeypatch):
    """Give the account a login shell and a startup file, without changing the real account."""

    def set_up(shell, startup):
        path = shutil.which(shell) or pytest.skip(f"needs {shell}")
        monkeypatch.setattr(system, "login_shell", lambda: path)
        startup_file = write("echo STARTED", Path.home() / STARTUP_FILES[shell])
        environment = {"HOME": str(Path.home()), "SSH_CLIENT": "127.0.0.1 50000 22", "PATH": os.defpath}
        if b"STARTED" not in subprocess.check_output([path, "-c", "true"], env=environment):
            pytest.skip(f"this build of {shell} reads no startup file under sshd")
        startup_file.write_text(startup)

    return set_up


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def key_of(file):
    return " ".join(Path(file).read_text().split()[:2])


def invited():
    return [one["name"] for one in affray("invite", "--list", "--json").json["invitations"]]


def in_shell(arguments, redirection=">> ~/.ssh/authorized_keys"):
    script = f"umask 002; mkdir -p -m 700 ~/.ssh; {shlex.join(AFFRAY)} invite {arguments} {redirection}"
    return subprocess.run(["sh", "-c", script], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("shell", "startup"),
    [
        ("bash", "if [ -t 1 ]; then exec sh; fi"),
        ("bash", '[ -n "$SSH_TTY" ] && sh'),
        ("bash", '[ -n "$SSH_CONNECTION" ] && [ -z "$TMUX" ] && exec sh'),
        ("bash", 'sh -c "$BASH_EXECUTION_STRING"; exec sh'),
        ("bash", "exit 0"),
        ("zsh", "exec sh"),
        ("fish", "if isatty stdin; exec sh; end"),
    ],
)
def test_it_refuses_when_the_login_shell_would_not_land_in_affray(login, monkeypatch, shell, startup):
    login(shell, startup)
    monkeypatch.setattr(guests, "LOGIN_CHECK_SECONDS", 2)
    monkeypatch.setenv("SHLVL", "3")
    monkeypatch.setenv("TMUX", "the GM's own")
    result = affray("invite", "sam", new_key("sam"), "--add")
    assert (result.status, "would not land in Affray" in result.err, keys_file().exists()) == (1, True, False)


def listed():
    return {one["name"]: one["on"] for one in affray("invite", "--list", "--json").json["invitations"]}


def accepted_by_sshd(file):
    return subprocess.run(["ssh-keygen", "-l", "-f", file], capture_output=True, text=True).stdout.count("affray-guest")


def test_hosting_switches_the_invitations_off_while_a_guest_would_not_land_in_affray(login):
    # The host is another process, so it tries the account's real shell, with this test's startup file.
    shell = Path(system.login_shell()).name
    login(shell if shell in STARTUP_FILES else pytest.skip(f"{shell} reads no startup file"), "")
    write(Path(new_key("own")).read_text(), keys_file())
    affray("invite", "Оля", new_key("olya"), "--add"), affray("invite", "bob", new_key("bob"), "--add")
    affray("invite", "ann", new_key("ann"), "--add", "--keys-file", "elsewhere")
    before = keys_file().read_text()
    startup = write("exec true", Path.home() / STARTUP_FILES[shell])
    told = affray("serve", write(SKIRMISH), "--save", "a.jsonl").err
    assert "ann, bob and оля are switched off" in told and "startup files" in told
    assert (accepted_by_sshd(keys_file()), accepted_by_sshd("elsewhere")) == (0, 0)
    assert (listed(), keys_file().read_text().splitlines()[0]) == ({"оля": False, "bob": False}, before.splitlines()[0])
    with ConnectedSeat() as gm:
        assert "switched off" in gm.view.notice and "switched off" in gm.seat.attendance().problem
    affray("serve", "--stop"), affray("invite", "bob", "--revoke"), startup.unlink()
    assert "ann and оля are switched on again" in affray("serve", "a.jsonl").err
    assert (keys_file().read_text().splitlines(), accepted_by_sshd("elsewhere")) == (before.splitlines()[:2], 1)


def test_an_invitation_that_is_refused_switches_the_earlier_ones_off(login):
    login("bash", "")
    affray("invite", "ann", new_key("ann"), "--add")
    login("bash", "exec true")
    assert "ann is switched off" in affray("invite", "sam", new_key("sam"), "--add").err
    assert (listed(), accepted_by_sshd(keys_file())) == ({"ann": False}, 0)


def test_the_shell_that_the_check_started_is_ended(login, monkeypatch):
    login("bash", "echo $$ > ~/pid; trap '' HUP TERM; exec sleep 600")
    monkeypatch.setattr(guests, "LOGIN_CHECK_SECONDS", 2)
    assert affray("invite", "sam", new_key("sam")).status == 1
    assert not is_running(int((Path.home() / "pid").read_text()))


@pytest.mark.parametrize(
    ("shell", "startup"),
    [
        ("bash", "echo Welcome; case $- in *i*) exec sh ;; esac"),
        ("zsh", "[[ -o interactive ]] && exec sh"),
        ("fish", "status is-interactive; and exec sh"),
    ],
)
def test_it_accepts_a_startup_file_that_changes_only_interactive_shells(login, shell, startup):
    login(shell, startup)
    result = affray("invite", "sam", new_key("sam"))
    assert result.status == 0, result.err


@pytest.mark.parametrize("shell", ["false", "/no/such/shell"])
def test_it_refuses_an_account_that_cannot_log_in(monkeypatch, shell):
    monkeypatch.setattr(system, "login_shell", lambda: shutil.which(shell) or shell)
    result = affray("invite", "sam", new_key("sam"))
    assert (result.status, result.out, shell in result.err) == (1, "", True)


@pytest.mark.parametrize("file", [".ssh/authorized_keys", ".ssh/other_keys"])
def test_appending_by_redirection_starts_a_new_line_and_leaves_the_file_safe(file):
    path = Path.home() / file
    assert in_shell("sam missing.pub", f">> ~/{file}").returncode == 1
    assert mode(path) == 0o644
    path.write_text(key_of(new_key("gm")))
    for name in ("sam", "jo"):
        assert in_shell(f"{name} {new_key(name)}", f">> ~/{file}").returncode == 0
    gm, sam, jo = path.read_text().splitlines()
    assert (gm, sam.split()[-1], jo.split()[-1]) == (key_of("gm.pub"), "affray-guest-sam", "affray-guest-jo")


def test_a_pipe_gets_only_the_line_and_a_warning_about_the_missing_newline():
    write(key_of(new_key("gm")), keys_file())
    result = in_shell(f"sam {new_key('sam')}", "| cat")
    assert (result.stdout.startswith("restrict,"), "Start a new line first" in result.stderr) == (True, True)


def test_add_makes_a_private_folder_and_file():
    assert in_shell(f"--add sam {new_key('sam')}", "").returncode == 0
    shutil.rmtree(keys_file().parent)
    assert affray("invite", "sam", "--add", "sam.pub").status == 0
    assert (mode(keys_file().parent), mode(keys_file()), invited()) == (0o700, 0o600, ["sam"])


def test_adding_listing_and_revoking_leave_every_other_line_as_it_was():
    sams_line = affray("invite", "sam", new_key("sam")).out
    others = f"# {sams_line}".encode() + b"# caf\xe9\r\n\n" + f"{key_of(new_key('gm'))} me{sams_line}".encode().strip()
    real = write(others, "dotfiles/keys").resolve()
    real.chmod(0o664)
    keys_file().parent.mkdir(mode=0o700)
    keys_file().symlink_to(real)
    for name, key in (("sam", "sam.pub"), ("samuel", new_key("samuel")), ("sam", new_key("phone"))):
        assert affray("invite", name, key, "--add").status == 0
    fingerprint = subprocess.check_output(["ssh-keygen", "-l", "-f", "sam.pub"], text=True).split()[1]
    assert affray("invite", "--list").out.splitlines()[0].split() == ["sam", "ssh-ed25519", fingerprint]
    assert "did you mean `samuel`?" in affray("invite", "samuell", "--revoke").err
    assert "Removed 2 keys" in affray("invite", "--revoke", "Sam").out
    assert invited() == ["samuel"]
    affray("invite", "samuel", "--revoke")
    assert (real.read_bytes(), mode(real), keys_file().is_symlink()) == (others + b"\n", 0o644, True)


def test_the_same_key_under_a_new_name_brings_a_warning_and_add_renames_it():
    assert "Warning" not in in_shell(f"ana {new_key('ana')}").stderr
    assert "already invited as guest ana" in affray("invite", "anna", "ana.pub").err
    assert "already invited as guest ana" in in_shell("anna ana.pub", "> line.txt").stderr
    assert "already invited as guest ana" in in_shell("anna ana.pub").stderr
    assert "already invited as guest ana" in affray("invite", "annie", "ana.pub", "--add").err
    assert invited() == ["annie"]
    assert "another key is already invited" in affray("invite", "annie", new_key("phone")).err


def test_a_key_that_already_logs_in_is_pointed_out():
    before = f'from="127.0.0.1",environment="A=b c" {key_of(new_key("gm"))}\n'
    write(before, keys_file())
    printed, added = affray("invite", "sam", "gm.pub"), affray("invite", "sam", "gm.pub", "--add")
    assert (printed.status, added.status, keys_file().read_text()) == (0, 1, before)
    assert all("can already log in" in result.err for result in (printed, added))


def test_a_folder_that_others_can_write_to_is_pointed_out():
    keys_file().parent.mkdir()
    keys_file().parent.chmod(0o775)
    assert f"chmod go-w {keys_file().parent}" in affray("invite", "sam", new_key("sam"), "--add").err


@pytest.mark.parametrize(("kind", "form"), [("ed25519", "RFC4716"), ("rsa", "RFC4716"), ("ecdsa", "PKCS8")])
def test_a_key_in_another_format_is_converted(kind, form):
    text = subprocess.check_output(["ssh-keygen", "-e", "-m", form, "-f", new_key("sam", kind)], text=True)
    from_windows = write(text.replace("\n", "\r\n").encode("utf-16"), "putty.txt")
    for argument in (from_windows, text):
        assert f" {key_of('sam.pub')} " in affray("invite", "sam", "--", argument).out
    first, *_, last = text.splitlines()
    for damaged, saying in [
        (text * 2, "one key at a time"),
        (text[:-40], "END"),
        (f"{first}\nAA\n{last}", "not a whole"),
    ]:
        assert saying in affray("invite", "sam", "-", stdin=damaged).err


def test_what_is_not_a_usable_public_key_is_named():
    new_key("sam")
    subprocess.run(["ssh-keygen", "-q", "-s", "sam", "-I", "sam", "sam.pub"], check=True)
    for text, saying in [
        ("PuTTY-User-Key-File-3: ssh-ed25519\r\nEncryption: none\r\nPublic-Lines: 2\r\n", "private key"),
        ("PuTTY-User-Key-File-2: ssh-rsa\nEncryption: aes256-cbc\n", "private key"),
        (Path("sam-cert.pub").read_text(), "certificate"),
        (key_of("sam.pub").replace("ssh-ed25519", "ssh-rsa"), "not a whole"),
        ("", "not a whole"),
    ]:
        result = affray("invite", "sam", "-", stdin=text)
        assert (result.status, result.out, saying in result.err) == (1, "", True), result.err


def test_a_missing_ssh_keygen_is_named(monkeypatch):
    key = new_key("sam")
    monkeypatch.setenv("PATH", str(Path.home()))
    assert "install OpenSSH" in affray("invite", "sam", key).err


@pytest.mark.parametrize(
    "line", ["", "sam", "--revoke", "sam --list", "sam key --revoke", "sam key --json", "sam key --add --list"]
)
def test_arguments_that_do_not_go_together_are_bad_usage(line):
    assert affray("invite", *line.split()).status == 2
