"""Telling a bare topic from a mistyped command, since a run costs money."""

import difflib
import shlex
import sys
from collections.abc import Mapping
from typing import Any

import typer

from quoth.errors import UsageError


def with_command(arguments: list[str], commands: Mapping[str, Any]) -> list[str]:
    """Read a bare topic as `research TOPIC`, unless it is a slip."""
    if not arguments or arguments[0] in (*commands, "-h", "--help", "--version"):
        return arguments
    first, *rest = arguments
    if first.lower() in ("help", "version"):
        return [f"--{first.lower()}"]
    *_, before, last = "", *arguments
    if first.startswith("-") and last in commands and before not in ("--sources", "--plan"):
        raise UsageError(
            f"A command comes before its options: quoth {last} {shlex.join(arguments[:-1])}\n"
            f'To research that word, run: quoth research "{last}"'
        )
    near = difflib.get_close_matches(first.lower(), commands, n=1, cutoff=0.75)
    if near and not first.startswith("-") and " " not in first:
        is_alone = not rest or rest[0].startswith("-")
        if not (is_alone and _is_topic(first, near[0], commands[near[0]])):
            raise UsageError(
                f"There is no command `{first}`. Did you mean `quoth {near[0]}`? "
                f'To research that word, run: quoth research "{first}"'
            )
    return ["research", *arguments]


def _is_topic(word: str, name: str, command: Any) -> bool:
    """A slip of the fingers makes neither a proper name nor a word of the dictionary."""
    from spellchecker import SpellChecker

    if word.lower() == name or (word.islower() and word not in SpellChecker()):
        return False
    # "server" is a word, but may be `serve` half remembered. "city" cannot be a whole `cite`.
    if sys.stdin.isatty() and not any(each.required for each in command.params):
        question = f"Research “{word}”? The command is `quoth {name}`."
        try:
            return typer.confirm(question, default=True, err=True)
        except typer.Abort:
            return False
    return True
