"""A limit on one document's time, and the network's failures as reasons to skip it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import httpx2

from quoth.concurrency import patience
from quoth.sources.errors import UnavailableError
from quoth.sources.extract.document import tidy


class TimeLimit:
    """The time that one document may spend on the network. Waiting for a turn is not counted."""

    def __init__(self, seconds: float):
        self._left = seconds

    @asynccontextmanager
    async def spending(self) -> AsyncIterator[asyncio.Timeout]:
        """Limit the block's time, and give any failure of the network as a reason."""
        try:
            async with patience(self._left) as deadline:
                yield deadline
        except TimeoutError:
            raise UnavailableError("It took too long to arrive.") from None
        except (httpx2.ConnectError, httpx2.ProxyError) as error:
            cause = tidy(str(error))[:200]
            raise UnavailableError(f"The site could not be reached ({cause}).") from None
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError):
            raise UnavailableError("The site's answer was malformed or cut off.") from None
        unspent = (deadline.when() or 0) - asyncio.get_running_loop().time()
        self._left = min(self._left, unspent)
