"""A real XMPP server on loopback, and a player written with somebody else's XMPP library."""

import contextlib
import socket
import subprocess
import sys
import time

import trustme

from .programs import TIMEOUT

ACCOUNTS = ("dealer", "audience", "alice", "bob", "carol")

_CONFIG = """
run_as_root = true
data_path = [[{folder}]]
certificates = [[{folder}]]
log = {{ info = [[{folder}/log]] }}
interfaces = {{ "127.0.0.1" }}
c2s_ports = {{ {port} }}
c2s_require_encryption = {tls}
network_settings = {{ nagle = false }}
authentication = "internal_plain"
modules_enabled = {{ "saslauth", "roster", "ping"{more} }}
modules_disabled = {{ "s2s"{less} }}
VirtualHost "localhost"
"""

# It calls every bet, counting for itself as the original's bots must. It prints what it hears.
_SLIXMPP_PLAYER = """
import asyncio, collections, ssl, sys, slixmpp
name, password, port, ca_file = sys.argv[1:]
async def main():
    client = slixmpp.ClientXMPP(name, password)
    client.enable_direct_tls = False
    client.ssl_context = ssl.create_default_context(cafile=ca_file)
    stakes, stack = collections.Counter(), 0
    def say(body):
        client.send_message("dealer@localhost", body, mtype="chat")
    def start(_):
        client.send_presence()
        if not name.startswith("audience"):
            say("JOIN")
    def hear(stanza):
        nonlocal stack
        print(stanza["body"], flush=True)
        match stanza["body"].split():
            case ["CHIPS", chips]: stack = int(chips)
            case ["DEALING", *_]: stakes.clear()
            case ["BET", who, chips]:
                stakes[who] += int(chips)
                stack -= int(chips) * (who == name)
            case ["WON", who, _, chips, *_]: stack += int(chips) * (who == name)
            case ["GO"]: say(str(min(stack, max(stakes.values(), default=0) - stakes[name])))
            case ["WINNER", *_] if not name.startswith("audience"): client.disconnect()
            case ["Game", "Over"]: client.disconnect()
    client.add_event_handler("session_start", start)
    client.add_event_handler("message", hear)
    client.add_event_handler("presence_available", lambda _: print("online", file=sys.stderr))
    client.connect("127.0.0.1", int(port))
    await client.disconnected
asyncio.run(main())
"""


def password_of(name):
    return f"{name}'s sécret <&>"


class Prosody:
    def __init__(self, folder, port, tls=True, certified="localhost", keeps_messages=False):
        self.port = port
        self.address = f"127.0.0.1:{self.port}"
        self.ca_file = folder / "ca.pem"
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.ca_file)
        certificate = authority.issue_cert(certified)
        certificate.cert_chain_pems[0].write_to_path(folder / "localhost.crt")
        certificate.private_key_pem.write_to_path(folder / "localhost.key")
        (accounts := folder / "localhost" / "accounts").mkdir(parents=True)
        for name in ACCOUNTS:
            entry = f'return {{ password = "{password_of(name)}" }}'
            (accounts / f"{name}.dat").write_text(entry, "utf-8")
        config = folder / "prosody.cfg.lua"
        config.write_text(
            _CONFIG.format(
                folder=folder,
                port=self.port,
                tls=str(tls).lower(),
                more=', "tls"' * tls,
                less=', "offline"' * (not keeps_messages),
            )
        )
        command = ["prosody", "--config", config, "-F"]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        self._wait_until_listening()

    def _wait_until_listening(self):
        deadline = time.monotonic() + TIMEOUT
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return
            time.sleep(0.05)
        self.close()
        raise AssertionError("Prosody did not start")

    def dealer(self):
        """The original dealer's flags."""
        account = ["-d", "dealer@localhost", "-p", password_of("dealer")]
        return [*account, "-o", "127.0.0.1", "-r", self.port, "--ca-file", self.ca_file]

    def player(self, name):
        account = ["--jid", f"{name}@localhost", "--password", password_of(name)]
        return [*account, "--connect", self.address, "--ca-file", self.ca_file]

    def slixmpp(self, name):
        login = [f"{name}@localhost", password_of(name), self.port, self.ca_file]
        return [sys.executable, "-c", _SLIXMPP_PLAYER, *login]

    def close(self):
        self.process.kill()
        self.process.wait()
