"""A real OpenSSH server on a loopback port, with throwaway keys. No system file is changed."""

import getpass
import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from tests.support.fights import affray
from tests.support.hosts import new_key, until

SSHD = shutil.which("sshd", path=f"{os.environ.get('PATH', '')}:/usr/sbin")
needs_ssh = pytest.mark.skipif(not (SSHD and shutil.which("ssh")), reason="needs openssh-server and openssh-client")


class Server:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        new_key("host")
        here = Path.cwd()
        settings = {
            "ListenAddress": f"127.0.0.1:{self.port}",
            "HostKey": here / "host",
            "AuthorizedKeysFile": here / "authorized_keys",
            "PidFile": "none",
            "StrictModes": "no",
            "UsePAM": "no",
            "PasswordAuthentication": "no",
            "PermitUserRC": "no",
            "SetEnv": f"HOME={Path.home()} LANG=C.UTF-8 AFFRAY_CONFIG={os.environ['AFFRAY_CONFIG']}",
            "Subsystem": "sftp internal-sftp",
        }
        Path("sshd_config").write_text("".join(f"{key} {value}\n" for key, value in settings.items()))
        Path("authorized_keys").touch()
        if os.geteuid() == 0 and not Path("/run/sshd").is_dir():
            pytest.skip("as root, sshd needs /run/sshd, which its package makes when the service starts")
        self.process = subprocess.Popen([SSHD, "-D", "-f", here / "sshd_config", "-E", here / "sshd.log"])
        until(lambda: Path("sshd.log").exists() and "listening" in Path("sshd.log").read_text())

    def admit(self, line):
        with Path("authorized_keys").open("a") as keys:
            keys.write(line)

    def ssh(self, name, *flags):
        options = (
            "IdentitiesOnly=yes",
            "StrictHostKeyChecking=no",
            "UserKnownHostsFile=/dev/null",
            "LogLevel=ERROR",
            "BatchMode=yes",
        )
        settings = [word for option in options for word in ("-o", option)]
        return [
            "ssh",
            "-F",
            "/dev/null",
            *settings,
            "-i",
            name,
            "-p",
            str(self.port),
            *flags,
            f"{getpass.getuser()}@127.0.0.1",
        ]

    def invite(self, name, seat):
        result = affray("invite", name, new_key(name), "--seat", seat)
        assert result.status == 0, result.err
        self.admit(result.out)
