import asyncio
import ssl
from contextlib import closing, suppress

import pytest
import trustme

from quoth.cluster.connection import connect
from quoth.errors import QuothError, UsageError
from quoth.settings import Settings
from quoth.settings.cluster import ClusterSettings


@pytest.fixture
async def behind_tls(temporal, tmp_path):
    """Settings for the server, behind a door that asks for a client's certificate."""
    authority = trustme.CA()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.set_alpn_protocols(["h2"])
    context.verify_mode = ssl.CERT_REQUIRED
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.configure_trust(context)
    own = authority.issue_cert("worker")
    pems = {
        "tls_ca": authority.cert_pem,
        "tls_cert": own.cert_chain_pems[0],
        "tls_key": own.private_key_pem,
    }
    for name, pem in pems.items():
        pem.write_to_path(tmp_path / name)

    async def copy(reader, writer):
        with closing(writer), suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)

    async def relay(reader, writer):
        answers, requests = await asyncio.open_connection(*temporal.split(":"))
        await asyncio.gather(copy(reader, requests), copy(answers, writer))

    with closing(await asyncio.start_server(relay, "127.0.0.1", 0, ssl=context)) as door:
        address = f"127.0.0.1:{door.sockets[0].getsockname()[1]}"
        yield {"address": address} | {name: tmp_path / name for name in pems}


async def test_mutual_tls_needs_both_the_authority_and_a_certificate(behind_tls):
    client = await connect(ClusterSettings(**behind_tls, api_key="key"))
    assert client.api_key == "key"
    for lacking in ({"tls_ca": None}, {"tls_cert": None, "tls_key": None}):
        with pytest.raises(QuothError, match="TLS settings"):
            await connect(ClusterSettings(**behind_tls | lacking))


async def test_a_key_is_not_sent_without_tls(temporal):
    with pytest.raises(QuothError, match="Cannot connect") as refusal:
        await connect(ClusterSettings(address=temporal, api_key="very-secret"))
    assert "very-secret" not in str(refusal.value)


async def test_a_wrong_namespace_is_named(temporal):
    with pytest.raises(QuothError, match="QUOTH_TEMPORAL_NAMESPACE"):
        await connect(ClusterSettings(address=temporal, namespace="other"))


async def test_a_worker_with_no_address_says_what_to_set(machine):
    with pytest.raises(UsageError, match="QUOTH_TEMPORAL_ADDRESS"):
        await machine({}).worker()


@pytest.mark.parametrize(
    ("name", "value", "remedy"),
    [("ADDRESS", "http://localhost", "host:port"), ("TLS_CERT", "own.pem", "go together")],
)
def test_a_wrong_setting_is_explained(tmp_path, name, value, remedy):
    with pytest.raises(UsageError, match=remedy):
        Settings.load(tmp_path, {f"QUOTH_TEMPORAL_{name}": value})
