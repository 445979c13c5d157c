"""What both ends need of Temporal: a client, heartbeats, and failures in the user's words."""

import asyncio
import os
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from datetime import timedelta
from functools import cache
from importlib.metadata import version
from pathlib import Path

from temporalio import activity
from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.exceptions import ApplicationError, ApplicationErrorCategory
from temporalio.runtime import LoggingConfig, Runtime, TelemetryConfig, TelemetryFilter
from temporalio.service import RPCError, RPCStatusCode, TLSConfig

from quoth.errors import QuothError, UsageError
from quoth.files import read_text
from quoth.settings.cluster import ClusterSettings

ERRAND, CALL_HOME = "quoth-errand", "quoth-call-home"
LOST_LINE = "LostLine"
"""The type of failure with which a worker drops an errand whose coordinator does not answer."""
VERSION = version("quoth")
HEARTBEAT = timedelta(seconds=1)

_CONNECTING = timedelta(seconds=10)
_REFUSED = "Check QUOTH_TEMPORAL_API_KEY and QUOTH_TEMPORAL_NAMESPACE."
_UNREACHED = "Check that it is running, and QUOTH_TEMPORAL_ADDRESS and the TLS settings."
_REMEDIES = {
    RPCStatusCode.NOT_FOUND: "Check QUOTH_TEMPORAL_NAMESPACE, and that the server kept its data.",
    RPCStatusCode.UNAUTHENTICATED: _REFUSED,
    RPCStatusCode.PERMISSION_DENIED: _REFUSED,
    RPCStatusCode.RESOURCE_EXHAUSTED: "Run fewer topics at once, or raise the namespace's limits.",
    RPCStatusCode.UNIMPLEMENTED: "Use Temporal 1.31 or later, with standalone activities enabled.",
}


def home_queue(settings: ClusterSettings, home: str) -> str:
    return f"{settings.queue}-home-{home}"


def refusal(why: str, kind: str | None = None) -> ApplicationError:
    """Return a failure that Temporal neither retries nor logs with a traceback."""
    benign = ApplicationErrorCategory.BENIGN
    return ApplicationError(why, type=kind, non_retryable=True, category=benign)


async def connect(settings: ClusterSettings) -> Client:
    assert settings.address
    try:
        client = await Client.connect(
            settings.address,
            namespace=settings.namespace,
            api_key=settings.api_key.get_secret_value() if settings.api_key else None,
            tls=await asyncio.to_thread(_tls, settings),
            identity=f"{os.getpid()}@{socket.gethostname()}",
            data_converter=pydantic_data_converter,
            connect_timeout=_CONNECTING,
            runtime=_runtime(),
        )
    except (RuntimeError, ValueError) as error:
        raise QuothError(
            f"Cannot connect to the Temporal server at {settings.address}. {_UNREACHED}\n{error}"
        ) from None
    with explained(settings):
        request = DescribeNamespaceRequest(namespace=settings.namespace)
        await client.workflow_service.describe_namespace(request, timeout=_CONNECTING)
    return client


@contextmanager
def explained(settings: ClusterSettings) -> Iterator[None]:
    try:
        yield
    except RPCError as error:
        remedy = _REMEDIES.get(error.status, _UNREACHED)
        raise QuothError(
            f"The Temporal server at {settings.address} failed: {error.message.rstrip('.')}. "
            f"{remedy}"
        ) from None


@asynccontextmanager
async def beating() -> AsyncIterator[None]:
    """Tell the server that this activity lives. The answers are how a cancellation arrives."""

    async def beat() -> None:
        while True:
            await asyncio.sleep(HEARTBEAT.total_seconds() / 2)
            activity.heartbeat()

    heart = asyncio.create_task(beat())
    try:
        yield
    finally:
        heart.cancel()


@cache
def _runtime() -> Runtime:
    """By default the SDK prints each retry of each request."""
    errors_only = LoggingConfig(TelemetryFilter(core_level="ERROR", other_level="ERROR"))
    return Runtime(telemetry=TelemetryConfig(logging=errors_only))


def _tls(settings: ClusterSettings) -> TLSConfig | bool:
    return settings.encrypted and TLSConfig(
        server_root_ca_cert=_pem(settings.tls_ca),
        client_cert=_pem(settings.tls_cert),
        client_private_key=_pem(settings.tls_key),
    )


def _pem(path: Path | None) -> bytes | None:
    if path is None:
        return None
    text = read_text(path.expanduser())
    if "-----BEGIN " not in text:
        raise UsageError(f"{path} is not a PEM file. Convert it with `openssl x509` or `pkey`.")
    return text.encode()
