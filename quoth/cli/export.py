"""`quoth export`."""

from pathlib import Path
from typing import Annotated

import typer

from quoth.cli import options
from quoth.cli.common import Json, call, print_json, say

app = typer.Typer()


@app.command()
def export(
    report: Annotated[Path, typer.Argument(metavar="REPORT.md", help="The report's Markdown.")],
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            "--to",
            "-f",
            help="html, pdf, docx, xlsx, csv, bibtex, ris or csl-json. "
            "Default: by --output, or else html.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A file or folder. Default: beside the report."),
    ] = None,
    style: options.Style = None,
    as_json: Json = False,
) -> None:
    """Convert a report, with any edits you made to its Markdown."""
    suffix = output.suffix if output and not output.is_dir() else ""
    chosen = format or ("csl-json" if suffix == ".json" else suffix) or "html"
    written = call(lambda assistant: assistant.export(report, chosen, output, style=style))
    if as_json:
        print_json({"path": written})
    else:
        say(written)
