"""The token, and what is derived from it: browser sessions, the CSRF token and the feed's key."""

import copy
import hmac
import os
import secrets
import time
from contextlib import suppress
from pathlib import Path

from itsdangerous import BadData, TimestampSigner

from quoth.files import write_atomically
from quoth.records import digest
from quoth.settings import Settings

SESSION_SECONDS = 30 * 24 * 3600


class Credentials:
    """Changing the token ends every session and retires the feed's address."""

    def __init__(self, settings: Settings):
        given = settings.server.token
        self.token = given.get_secret_value() if given else _stored_token(settings)
        self.feed_key = self._derived("feed")
        # One for all sessions, so that signing in again does not strand an edit in another tab.
        self.csrf_token = self._derived("csrf")
        # Browsers share cookies between ports, so each workspace names its own.
        self.cookie = f"quoth-{self._derived('cookie')[:8]}"
        self._signer = TimestampSigner(self._derived("session"))
        self._ended = settings.workspace.state / "signed-out"

    def within(self, project: str) -> "Credentials":
        """One sign-in serves all projects. A feed's key or a page's proof holds for one alone."""
        own = copy.copy(self)
        own.feed_key = self._derived(f"feed of {project}")
        own.csrf_token = self._derived(f"csrf of {project}")
        return own

    def new_session(self) -> str:
        return self._signer.sign(secrets.token_urlsafe(12)).decode()

    def is_session(self, cookie: str) -> bool:
        mark = self._end_mark(cookie)
        return mark is not None and not mark.exists()

    def end_session(self, cookie: str) -> None:
        """A copy of the cookie stops working too. No restart or restore brings it back."""
        if mark := self._end_mark(cookie):
            write_atomically(mark, "")
            for old in self._ended.iterdir():
                with suppress(FileNotFoundError):
                    if old.stat().st_mtime < time.time() - SESSION_SECONDS:
                        old.unlink()

    def _end_mark(self, cookie: str) -> Path | None:
        """Return the file that says that the session has ended, if we began it."""
        try:
            return self._ended / digest(self._signer.unsign(cookie, SESSION_SECONDS).decode())
        except BadData:
            return None

    def _derived(self, purpose: str) -> str:
        return hmac.new(self.token.encode(), purpose.encode(), "sha256").hexdigest()[:40]


def same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def _stored_token(settings: Settings) -> str:
    path = settings.workspace.state / "token"
    if path.exists() and (token := path.read_text().strip()):
        return token
    path.parent.mkdir(parents=True, exist_ok=True)
    token = secrets.token_urlsafe(24)
    with open(path, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(token)
    return token
