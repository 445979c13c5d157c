import asyncio
import time

import pytest

from quoth.sources.errors import UnavailableError
from quoth.sources.fetch.time_limit import TimeLimit


async def test_a_site_that_does_not_answer_is_given_up():
    with pytest.raises(UnavailableError, match="too long"):
        async with TimeLimit(0.3).spending():
            await asyncio.Event().wait()


async def test_a_stall_of_this_machine_is_not_held_against_the_site():
    async with TimeLimit(1).spending() as deadline:
        asyncio.get_running_loop().call_soon(time.sleep, 1.5)
        for _ in range(5):
            await asyncio.sleep(0)
    assert not deadline.expired()
