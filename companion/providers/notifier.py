"""Outside channels, through Apprise. It is imported late because it loads every service that it knows."""

import hashlib
import logging
import threading
import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

logger = logging.getLogger(__name__)

# For each recipient. Apprise's own four seconds are too few for an SMS gateway.
ANSWER_SECONDS = 15
# For all the recipients of an address together.
SEND_SECONDS = 25
# Pushover repeats an emergency until someone opens it. Clara rings again herself for as long as nobody answers.
_PUSHOVER_REPEAT_SECONDS, _PUSHOVER_EXPIRE_SECONDS = 30, 60


@dataclass(frozen=True)
class Notice:
    title: str
    body: str
    # Sent at the service's top priority, which a phone's quiet hours let through.
    is_emergency: bool = False


@dataclass(frozen=True)
class SendOutcome:
    # Digests of the recipients that have taken the notice, in this attempt or an earlier one.
    reached: frozenset[str] = frozenset()
    reached_all: bool = False


def understands(address: str) -> bool:
    import apprise

    return bool(apprise.Apprise().add(address))


def send(address: str, notice: Notice, already_reached: Collection[str] = ()) -> SendOutcome:
    """An address may hold several URLs, and a URL several recipients. Those already reached are left alone."""
    import apprise

    # With a time limit of its own, Apprise would send from one small shared pool, which a few hung sends fill.
    services = apprise.Apprise(asset=apprise.AppriseAsset(async_mode=False, service_timeout=0))
    understood = services.add(address)
    sends = [_Send(service, notice, already_reached) for service in services]
    deadline = time.monotonic() + SEND_SECONDS
    for one in sends:
        one.start()
    for one in sends:
        one.join(max(0, deadline - time.monotonic()))
    reached = frozenset(already_reached).union(*(one.reached.copy() for one in sends))
    return SendOutcome(reached, reached_all=understood and all(one.succeeded for one in sends))


class _Send(threading.Thread):
    """One URL of an address, on its own thread so that it waits for none of the others."""

    def __init__(self, service: Any, notice: Notice, already_reached: Collection[str]) -> None:
        super().__init__(name="clara-send", daemon=True)
        self.reached: set[str] = set()
        self.succeeded = False
        self._service, self._notice, self._already_reached = service, notice, already_reached
        self._url = service.url()

    def run(self) -> None:
        import apprise

        whole_url = self._digest("")
        if whole_url in self._already_reached:
            self.succeeded = True
            return
        try:
            _make_dependable(self._service)
            if self._notice.is_emergency:
                _raise_priority(self._service)
            # Apprise's services ask and tell these two about each recipient, but remember only within one call.
            self._service.is_delivered, self._service.mark_delivered = self._was_reached, self._mark_reached
            result = apprise.Apprise(self._service, asset=self._service.asset).notify(
                title=self._notice.title,
                body=self._notice.body,
                notify_type=apprise.NotifyType.WARNING,
                body_format=apprise.NotifyFormat.TEXT,
            )
        except Exception:
            logger.exception("Apprise failed while sending")
            return
        if result:
            self.reached.add(whole_url)
            self.succeeded = True

    def _was_reached(self, key: Any, per_message: bool = False) -> bool:
        return self._digest(repr(key)) in self._already_reached

    def _mark_reached(self, key: Any, per_message: bool = False) -> None:
        # Neither an icon (`per_message`) nor Apprise's own marker (a bare object) is a recipient.
        if not per_message and type(key) is not object:
            self.reached.add(self._digest(repr(key)))

    def _digest(self, recipient: str) -> str:
        """Phone numbers and tokens are not copied into every attempt's row."""
        return hashlib.sha256(f"{self._url}\n{recipient}".encode()).hexdigest()[:16]


def _make_dependable(service: Any) -> None:
    """Overrides whatever would report a notice as sent when it was not, or the reverse."""
    # After a 301 or 302 the notice is dropped, and an empty GET of the new address would count as success.
    service.redirects = False
    service.optional = False
    service.retry = 0
    service.socket_connect_timeout = max(service.socket_connect_timeout, ANSWER_SECONDS)
    service.socket_read_timeout = max(service.socket_read_timeout, ANSWER_SECONDS)


def _raise_priority(service: Any) -> None:
    from apprise.plugins import gotify, ntfy, pushover

    if isinstance(service, ntfy.NotifyNtfy):
        service.priority = ntfy.NtfyPriority.MAX
    elif isinstance(service, gotify.NotifyGotify):
        service.priority = gotify.GotifyPriority.EMERGENCY
    elif isinstance(service, pushover.NotifyPushover) and service.priority != pushover.PushoverPriority.EMERGENCY:
        service.priority = pushover.PushoverPriority.EMERGENCY
        service.interval, service.expire = _PUSHOVER_REPEAT_SECONDS, _PUSHOVER_EXPIRE_SECONDS
