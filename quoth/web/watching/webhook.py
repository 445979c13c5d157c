"""Telling another program of news, signed as the Standard Webhooks specification says."""

import asyncio
import json
from datetime import timedelta
from urllib.parse import quote

import httpx2
from standardwebhooks import Webhook

from quoth.records import now
from quoth.watching import News
from quoth.web.services import Services

_RETRY_SECONDS = (5, 300, 1800, 7200, 18_000, 36_000, 86_400)
_TIMEOUT_SECONDS = 15


def link_to(news: News, address: str) -> str:
    if news.report:
        return f"{address}/reports/{quote(news.report)}"
    return f"{address}/runs/{news.run}" if news.run else f"{address}/watches"


async def send_news(services: Services) -> None:
    settings = services.assistant.settings.server
    if not (settings.webhook_url and settings.webhook_secret):
        return
    url = str(settings.webhook_url.get_secret_value())
    signer = Webhook(settings.webhook_secret.get_secret_value())
    for news in await asyncio.to_thread(services.watches.unsent):
        body = _body(news, services.address)
        failure = await _post(url, body, _headers(f"msg_{news.id}", body, signer))
        waits = _RETRY_SECONDS[news.attempts :] if failure else ()
        again = now() + timedelta(seconds=waits[0]) if waits else None
        await asyncio.to_thread(services.watches.attempted, news, failure, again)


def _body(news: News, address: str) -> str:
    data = news.model_dump(mode="json", exclude={"id", "attempts", "failure"})
    event = {"type": f"watch.{news.kind}", "timestamp": data.pop("found")}
    return json.dumps({**event, "data": {**data, "url": link_to(news, address)}})


def _headers(message_id: str, body: str, signer: Webhook) -> dict[str, str]:
    sent = now()
    return {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(sent.timestamp())),
        "webhook-signature": signer.sign(message_id, sent, body),
    }


async def _post(url: str, body: str, headers: dict[str, str]) -> str:
    """Return why the receiver did not take it. The address is left out: it may be a secret."""
    try:
        async with (
            asyncio.timeout(_TIMEOUT_SECONDS),
            httpx2.AsyncClient(timeout=None) as client,
            client.stream("POST", url, content=body, headers=headers) as reply,
        ):
            return "" if reply.is_success else f"The receiver answered {reply.status_code}."
    except (httpx2.HTTPError, TimeoutError) as error:
        return f"The receiver could not be reached ({type(error).__name__})."
