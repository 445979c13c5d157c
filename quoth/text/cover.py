"""What a document's first page and its file's name say about whose it is, and of when."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import takewhile

from quoth.records.documents import Snapshot, Source, names_in

_COVER_CHARACTERS = 3_000
_MAX_LABEL_CHARACTERS = 120
_MAX_DATELINE_CHARACTERS = 60
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_YEAR = r"(?:19|20)\d\d"
# Never 01/02/2024, which is two different days.
_DAY = (
    rf"(?<![a-z\d])(?:{_MONTH} \d\d? ?,? {_YEAR}|\d\d?\.? {_MONTH},? {_YEAR}"
    rf"|{_YEAR}[-.年]\d\d?[-.月]\d\d?)(?!\d)"
)
_PERIOD = re.compile(
    rf"\b(?:(?:fiscal|financial|quarterly|half|three|six|nine|twelve)[ -])?"
    rf"(?:year|quarter|period|months) end(?:ed|ing):? (?P<day>{_DAY})",
    re.IGNORECASE,
)
_DATELINE = re.compile(
    rf"(?:(?:published|issued|dated?|updated|revised)\b[^:\d]{{0,50}}:? ?)(?P<year>{_YEAR})$"
    rf"|(?:^|^(?:published|issued|dated?|updated|revised)\b[^\d]{{0,60}}?)(?P<day>{_DAY})",
    re.IGNORECASE,
)
_REPORT = re.compile(r"(?:annual|quarterly|interim|half-year|current) report\b", re.IGNORECASE)
_FORM = re.compile(r"\b(?:FORM|Form) (\d[\w/-]*)")
_LEGAL_FORMS = "Inc|Corp|Corporation|Company|Co|Ltd|Limited|LLC|LLP|plc|GmbH|AG|SE|SA|NV|AB|ASA"
_COMPANY = re.compile(
    rf"(?<![\w.])(?:(?:\d?[A-Z][\w.’'-]*|&),? ){{1,5}}"
    rf"(?:{_LEGAL_FORMS}|{_LEGAL_FORMS.upper()})\b\.?(?![\w’'])"
)


def identified(snapshot: Snapshot) -> Source:
    """Return the source with what its metadata left unsaid. A web page's opening is no cover."""
    source = snapshot.source
    if not (snapshot.page_starts or source.url.startswith("file:")):
        return source
    end = min([*snapshot.page_starts[1:2], _COVER_CHARACTERS]) or _COVER_CHARACTERS
    blocks = [block for block in snapshot.blocks[:100] if block.start < end]
    lines = [snapshot.text[b.start : min(b.end, end)] for b in blocks if b.kind != "code"]
    # Running text speaks of other companies and other years too.
    labels = [line for line in lines if not _is_prose(line)]
    name = names_in(source.url)[:1]
    above_tables = list(takewhile(lambda label: label.count("\t") < 2, labels))
    found = _when(source, above_tables, "".join(name))
    publisher = source.publisher or _company(
        lines, labels, _squeezed(*name), _squeezed(source.title)
    )
    title = source.title
    kind = next(filter(None, map(_REPORT.search, labels)), None)
    if publisher and kind and found:
        # The title in a report's properties is a serial number, or bears the day of filing.
        form = next((f" (Form {each[1]})" for each in map(_FORM.search, labels) if each), "")
        title = f"{publisher} {kind[0].lower()}{form}"
        found["authors"] = ()  # Its properties name the printer.
    return source.model_copy(update={**found, "publisher": publisher, "title": title})


def _is_prose(line: str) -> bool:
    return len(line) > _MAX_LABEL_CHARACTERS and bool(re.search(r"[a-z]{3}[.!?](?: [A-Z]|$)", line))


def _when(source: Source, labels: Sequence[str], name: str) -> dict[str, object]:
    for period in filter(None, map(_PERIOD.search, labels)):
        if end := day_in(period["day"]):
            words = period[0][: period.start("day") - period.start()].lower()
            when = words + period["day"].title().replace(" ,", ",")
            return {"period": when, "period_end": end, "year": source.year or end.year}
    if source.year:
        return {}
    short = (label for label in labels[:12] if len(label) <= 2 * _MAX_DATELINE_CHARACTERS)
    for dateline in filter(None, map(_DATELINE.search, short)):
        if dateline["year"]:
            return {"year": int(dateline["year"])}
        alone = len(dateline.string) - dateline.end() < 20
        if alone and (day := day_in(dateline["day"])):
            return {"published": day, "year": day.year}
    if day := day_in(name):
        return {"published": day, "year": day.year}
    years = {int(year) for year in re.findall(rf"(?<![\d.]){_YEAR}(?![\d.])", name)}
    return {"year": years.pop()} if len(years) == 1 and max(years) <= date.today().year else {}


def day_in(text: str) -> date | None:
    """Return the first date in the text that can be read in only one way."""
    if found := re.search(_DAY, text, re.IGNORECASE):
        numbers = [int(number) for number in re.findall(r"\d+", found[0])]
        if month := re.search("[a-z]{3}", found[0].lower()):
            numbers = [numbers[1], _MONTHS.index(month[0]) + 1, numbers[0]]
        with suppress(ValueError):
            return date(*numbers)
    return None


def _company(lines: Sequence[str], labels: Sequence[str], *named: str) -> str:
    """Return the company that the title or the file is named for, or that has a line to itself."""
    companies = [found[0] for line in lines for found in _COMPANY.finditer(line)]
    for company in companies:
        words = company.split()
        # What stands before the name on its line may be in capitals too.
        for at in range(len(words) - 1):
            if len(lead := _squeezed(words[at].partition(".")[0])) > 1 and any(
                name.startswith(lead) for name in named
            ):
                return " ".join(words[at:])
    alone = (
        each
        for each in companies
        for label in labels
        if label.strip("_ ").partition(" (")[0] == each
    )
    return next((each for each in alone if _lead(each) != _squeezed(each.split()[-1])), "")


def _lead(company: str) -> str:
    return _squeezed(re.sub(r"(?i)^the ", "", company).split()[0].partition(".")[0])


def _squeezed(*texts: str) -> str:
    return "".join(re.findall(r"[^\W_]+", " ".join(texts).casefold()))
