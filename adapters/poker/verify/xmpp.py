"""Who wrote to whom, in a recording of XMPP streams."""

from collections import defaultdict, deque

from turnwire.codecs import Message, xmpp
from turnwire.codecs.message import TEXT

from ...playback import CannotVerify, Disagreement, Passed
from .. import messages

_DEALER_OPENS_WITH = ("CHIPS", "DEALING")
_MOST_UNDER_WAY = 10_000


class Routes:
    """A message is recorded twice if both accounts are. Then the dealer's copy counts."""

    def __init__(self) -> None:
        self._accounts: dict[int, str | None] = {}
        self._dealer: str | None = None
        self._under_way: dict[tuple[str, str], deque[Message]] = defaultdict(deque)

    def carries(self, passed: Passed) -> bool:
        if passed.message and passed.message.type == xmpp.OPENING:
            self._accounts.setdefault(passed.connection, None)
        return passed.connection in self._accounts

    def follow(self, passed: Passed) -> tuple[str, bool] | None:
        """The account of the player or audience, and whether the dealer is the sender."""
        message, account = passed.message, self._accounts[passed.connection]
        if message and (bound := bound_account(message)):
            self._accounts[passed.connection] = bound
        if account is None:
            return None
        if message is None or message.type not in messages.CATALOGUE:
            if passed.from_server:
                self._note_losses(passed, account)
            return None
        other = xmpp.bare(str(message.envelope.get("from" if passed.from_server else "to")))
        route = sender, recipient = (other, account) if passed.from_server else (account, other)
        is_twice = other in self._accounts.values() or bool(self._under_way.get(route))
        if is_twice:
            _compare(self._under_way[route], message, passed.from_server, sender)
        if message.type in _DEALER_OPENS_WITH or message.data == {"text": messages.STARTED}:
            self._dealer = self._dealer or sender
        from_dealer = sender == self._dealer
        if is_twice and from_dealer == passed.from_server:
            return None
        if self._dealer not in (None, sender, recipient):
            return None  # a chat on the side
        return recipient if from_dealer else sender, from_dealer

    def _note_losses(self, passed: Passed, account: str) -> None:
        """What will not arrive as a message of the game."""
        stanza = passed.message
        if stanza is None:
            self._accounts[passed.connection] = None
            for route in [route for route in self._under_way if route[1] == account]:
                del self._under_way[route]
        elif stanza.type == "message":
            other = xmpp.bare(str(stanza.data.get("from")))
            has_bounced = stanza.data.get("type") == "error"
            sent = self._under_way.get((account, other) if has_bounced else (other, account))
            if sent and (has_bounced or xmpp.is_stale(stanza)):
                sent.popleft()


def _compare(sent: deque[Message], message: Message, has_arrived: bool, sender: str) -> None:
    bare = Message(message.type, message.data)
    if not has_arrived:
        sent.append(bare)
        if len(sent) > _MOST_UNDER_WAY:
            raise CannotVerify(
                f"{sender} has more than the limit of {_MOST_UNDER_WAY} messages under way"
            )
    elif not sent:
        raise Disagreement(f"{sender} has not sent this")
    elif (original := sent.popleft()) != bare:
        raise Disagreement(f"{sender} sent {messages.spell(original)}")


def bound_account(stanza: Message) -> str | None:
    """The account that a login has ended in."""
    bind = stanza.first("bind") if stanza.type == "iq" else None
    address = bind.first("jid") if bind else None
    return xmpp.bare(str(address.data.get(TEXT, ""))) if address else None
