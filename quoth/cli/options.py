"""The options that several commands take."""

from enum import StrEnum
from typing import Annotated

from typer import Option


class Depth(StrEnum):
    QUICK = "quick"
    STANDARD = "standard"
    DEEP = "deep"


Sources = Annotated[
    list[str] | None,
    Option(metavar="PATH_OR_URL", help="Read only this file, folder or URL. Repeatable."),
]
Web = Annotated[bool, Option("--web", help="Search the web as well as --sources.")]
MyFiles = Annotated[
    bool, Option("--my-files", help="Also use your private documents and notes in the archive.")
]
HowDeep = Annotated[Depth, Option(case_sensitive=False, help="How much to read and write.")]
Language = Annotated[str | None, Option(help="The report's language. Default: the topic's.")]
Since = Annotated[str | None, Option(metavar="DATE", help="Leave out older sources.")]
Fresh = Annotated[bool, Option("--fresh", help="Reuse nothing from past research.")]
Formats = Annotated[
    list[str] | None,
    Option(
        "--format", help="Also write pdf, docx, xlsx, csv, bibtex, ris or csl-json. Repeatable."
    ),
]
Style = Annotated[
    str | None, Option(metavar="NAME", help="Cite in a CSL style, such as apa, or a .csl file.")
]
MaxTokens = Annotated[int | None, Option(help="Spend at most this many tokens.")]
MaxCost = Annotated[float | None, Option(help="Spend at most this many US dollars.")]
MaxSeconds = Annotated[float | None, Option(help="Take at most this long.")]
