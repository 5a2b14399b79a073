"""Sending notifications through the browsers' push services (RFC 8030, 8291 and 8292)."""

import json
import time
from collections import defaultdict
from collections.abc import Collection
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, Literal

import requests
from pywebpush import WebPusher

from ludometry.assassins.game.notify import subscriptions
from ludometry.assassins.game.notify.ledger import note_as_told
from ludometry.assassins.game.notify.links import is_local, site_of
from ludometry.assassins.game.notify.subscriptions import PUSH_SERVICES, Notification
from ludometry.assassins.game.storage.file import snapshot, transaction
from ludometry.assassins.game.storage.store import Store
from ludometry.errors import InputError

_AT_ONCE = 8
_WAIT_SECONDS = 10
_KEPT_SECONDS = 24 * 3600  # For a phone that is off.
_Fate = Literal["sent", "dead", "left"]


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """A redirect could lead anywhere, so none is followed."""


class _Service:
    """One push service. After it has failed to answer, the rest is left for the next run."""

    def __init__(self, origin: str, keys: Any, contact: str, end: float) -> None:
        self.origin, self.trouble, self.is_down, self._end = origin, "", False, end
        claims = {"aud": origin, "sub": contact, "exp": int(time.time()) + 3600}
        self._headers = keys.sign(claims) | {"urgency": "high"}
        self.session = _Session()

    def post(self, each: Notification) -> _Fate:
        if self.is_down or time.monotonic() > self._end:
            return "left"
        to = each.subscription
        info = {"endpoint": to.endpoint, "keys": {"p256dh": to.p256dh, "auth": to.auth}}
        content = {"title": each.title, "text": each.text, "page": each.page}
        send = partial(WebPusher(info, self.session).send, json.dumps(content), dict(self._headers))
        try:
            status = send(ttl=_KEPT_SECONDS, timeout=_WAIT_SECONDS).status_code
        except requests.RequestException:  # Its words would hold the subscription's address.
            self.trouble, self.is_down = "does not answer", True
            return "left"
        if status in (404, 410):
            return "dead"
        if status >= 300:
            self.trouble = f"answers with status {status}"
        return "sent" if status < 300 else "left"


def _contact(store: Store) -> str:
    """A push service wants to know who sends. Apple's accepts no made-up address."""
    host = site_of(store).partition("://")[2].partition("/")[0].partition(":")[0]
    return f"https://{host if '.' in host and not is_local(site_of(store)) else 'localhost'}"


def send_pushes(
    path: Path, now: datetime, budget: float, known: Collection[str] = PUSH_SERVICES
) -> None:
    """Each service is posted to apart, so one that is down holds up no other."""
    by_origin: dict[str, list[Notification]] = defaultdict(list)
    with snapshot(path) as store:
        notifications, lapsed = subscriptions.pending(store, now)
        for each in notifications:
            if origin := each.subscription.service(known):  # A game's file may come from anyone.
                by_origin[origin].append(each)
            else:
                lapsed.append(each.reader)
        end = time.monotonic() + budget
        services = [
            _Service(origin, subscriptions.keys_of(store), _contact(store), end)
            for origin in by_origin
        ]
    with ExitStack() as stack:
        posts: dict[Future[_Fate], Notification] = {}
        for service in services:
            stack.enter_context(service.session)
            threads = stack.enter_context(ThreadPoolExecutor(_AT_ONCE))
            posts |= {threads.submit(service.post, n): n for n in by_origin[service.origin]}
        fates = [(posts[done], done.result()) for done in as_completed(posts)]
    sent = [each for each, fate in fates if fate == "sent"]
    lapsed += [each.reader for each, fate in fates if fate == "dead"]
    if sent or lapsed:
        with transaction(path, writing=True) as store:
            subscriptions.drop(store, lapsed)
            for each in sent:
                if subscriptions.is_subscribed(store, each.reader):  # They may have just left.
                    note_as_told(store, "push", each.reader, each.states)
    if troubles := [f"{each.origin} {each.trouble}" for each in services if each.trouble]:
        raise InputError(f"{'; '.join(troubles)}.", code="not_sent")
