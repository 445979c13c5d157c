"""`quoth setup` and `quoth download`: getting ready for a first report."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from quoth.cli.common import call, say, tell
from quoth.errors import UsageError

if TYPE_CHECKING:
    from quoth.settings.providers import Provider

app = typer.Typer()


@app.command()
def setup(
    server: Annotated[
        str | None,
        typer.Argument(help="openai, anthropic, gemini, deepseek, openrouter, or a base URL."),
    ] = None,
    model: Annotated[str | None, typer.Option(help="The model, if not the usual one.")] = None,
) -> None:
    """Choose a chat model, test it, and save it in .env. The key is asked for, or piped in."""
    from quoth.settings.providers import PROVIDERS, Provider

    local = [] if server else call(lambda assistant: assistant.local_models())
    if server:
        chosen = PROVIDERS.get(server.lower(), Provider(server, server, ""))
    else:
        chosen = _choose([*local, *PROVIDERS.values()])
    key = "" if chosen in local else _ask("API key (Enter if it is saved, or none is needed)", True)
    tell("Trying the model.")
    done = call(lambda assistant: assistant.setup(chosen.url, model or chosen.model, key))
    say("\n".join((*done.facts, *done.worries, f"Saved. {done.model} now writes your reports.")))


def _choose(offers: "list[Provider]") -> "Provider":
    from quoth.settings.providers import Provider

    numbered = {str(number): offer for number, offer in enumerate(offers, 1)}
    for number, offer in numbered.items():
        tell(f"{number:>3}  {offer.title}: {offer.model}")
    answer = _ask("A number, or the base URL of Azure or another server")
    if answer in numbered:
        return numbered[answer]
    if "://" not in answer:
        raise UsageError(f"Give a number from 1 to {len(offers)}, or a URL that begins with http.")
    return Provider(answer, answer, _ask("Model (Enter if the server has only one)"))


def _ask(question: str, secret: bool = False) -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().strip()
    answer = typer.prompt(question, default="", show_default=False, hide_input=secret, err=True)
    return str(answer).strip()


@app.command()
def download(
    only_list: Annotated[
        bool, typer.Option("--list", help="Only show their sizes and licences.")
    ] = False,
) -> None:
    """Fetch the on-device models now, so that later runs need no model hub."""
    from quoth.retrieval.models.defaults import DEFAULT_MODELS
    from quoth.retrieval.models.preparing import folder_of, prepare
    from quoth.settings import Settings

    embedder = Settings.load().memory.embedding_model
    for name, each in DEFAULT_MODELS.items():
        ready = folder_of(each.kind, name).is_dir()
        state = "ready" if ready else f"{each.download_mb} MB to download"
        say(f"{name} {each.purpose}: {state}, {each.disk_mb} MB on disk. {each.licence}.")
    if not only_list:
        for name, each in DEFAULT_MODELS.items():
            prepare(each.kind, name, tell)
        prepare("embedding", embedder, tell)
        say("All the models are ready.")
