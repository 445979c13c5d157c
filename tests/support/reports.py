"""Model-written sample reports, on made-up subjects, that use every part of a report."""

from datetime import UTC, date, datetime, timedelta

from quoth.document.blocks import Aside, Code, Heading, Paragraph, Table, bullets
from quoth.document.report import Calculation, Removed, Report, Section
from quoth.document.sentence import Sentence, Verdict, wording
from quoth.records.documents import Evidence, Passage, Skipped, Source

CREATED = datetime(2026, 3, 14, 9, 30, tzinfo=UTC)


def source(name, title, **more):
    facts = {"url": f"https://{name}.example/page", "retrieved": CREATED, **more}
    return Source(id=name, title=title, **facts)


def evidence(id, origin, text, *headings, page=None):
    passage = Passage(source=origin, start=0, text=text, headings=headings, page=page)
    return Evidence(id=id, passage=passage)


def claim(text, *cited, kind="claim", verdict=Verdict.SUPPORTED, reason=""):
    return Sentence(text=text, evidence=cited, kind=kind, verdict=verdict, reason=reason)


def judgement(text):
    return Sentence(text=text, kind="judgement")


def paragraph(*sentences, kind="paragraph"):
    if kind == "code":
        return Code(*sentences)
    return Aside((Paragraph(sentences),), kind) if kind == "judgement" else Paragraph(sentences)


def heading(text):
    return Heading(wording(text), 3)


def lines(kind, *sentences, columns=()):
    cells = [(it,) if it else () for it in sentences]
    if kind == "table":
        rows = (tuple(cells[at : at + len(columns)]) for at in range(0, len(cells), len(columns)))
        return Table(tuple(map(wording, columns)), tuple(rows))
    return Code(*sentences) if kind == "code" else bullets(cells, 1 if kind == "steps" else None)


def report(*parts, **changed):
    """The English sample's evidence under a summary of `parts`."""
    return ENGLISH.model_copy(update={"summary": parts, "sections": (), **changed})


MANUAL = source("harbour", "Orrin tidal barrage: operator's manual", published=date(2025, 6, 2))
STUDY = source(
    "journal",
    "Silt and output at two tidal schemes",
    url="https://journal.example/silt.pdf",
    authors=("Ada Venn", "Tomas Brill"),
    year=2024,
    doi="10.5555/silt.24",
    retrieved=CREATED - timedelta(days=12),
)
WITHDRAWN = source("letters", "Fish passage through slow turbines", year=2019, retracted=True)
EVIDENCE = (
    evidence(
        "E1",
        MANUAL,
        "The barrage was begun after the flood of 1998 and took six years to build. "
        "Its 12 turbines generate 240 MW on a spring tide. "
        "Visitors may walk along the crest in summer. The gift shop closes at five. "
        "Output falls to 90 MW on a neap tide, when the basin fills only halfway.",
        "Generation",
    ),
    evidence(
        "E2",
        STUDY,
        "Silt cut the Orrin basin's volume by 4% in ten years. The Skerry lagoon, which is "
        "flushed monthly, lost 1% and generates 60 MW.",
        "Results",
        page=7,
    ),
    evidence("E3", MANUAL, "To flush the basin, run:\nsluice open --all\nsluice wait ebb", "Care"),
    evidence("E4", WITHDRAWN, "Nearly all salmon passed the turbines unharmed."),
    evidence("E5", source("uncited", "Tide tables"), "High water is at noon."),
)
ENGLISH = Report(
    run="r1",
    topic="tidal barrage or lagoon",
    title="Barrage or lagoon: which tidal scheme keeps its output?",
    language="en",
    created=CREATED,
    model="scripted",
    summary=(
        paragraph(
            claim("The Orrin barrage generates 240 MW on a spring tide.", "E1", reason="Stated."),
            claim("That is 4 times the output of the Skerry lagoon.", "E1", "E2", "C1"),
            claim(
                "Lagoons are cheaper to insure.",
                "E2",
                verdict=Verdict.UNCONFIRMED,
                reason="The passage does not mention insurance.",
            ),
        ),
        paragraph(judgement("A lagoon is the safer choice on a muddy coast."), kind="judgement"),
    ),
    sections=(
        Section(
            heading="Output and silt",
            parts=(
                paragraph(claim("On a neap tide, output falls to 90 MW.", "E1")),
                lines(
                    "table",
                    *(claim("Orrin barrage", "E1"), claim("240 MW", "E1"), claim("4%", "E2")),
                    *(claim("Skerry lagoon", "E2"), claim("60 MW", "E2"), None),
                    columns=("Scheme", "Peak output", "Volume lost"),
                ),
            ),
        ),
        Section(
            heading="Keeping the basin clear",
            parts=(
                lines(
                    "steps",
                    claim("Open every gate with `sluice open --all`.", "E3"),
                    claim("Wait for the ebb.", "E3"),
                ),
                paragraph(
                    claim("sluice open --all\nsluice wait ebb", "E3", kind="quote"), kind="code"
                ),
                heading("Fish"),
                paragraph(
                    claim("Nearly all salmon passed the turbines unharmed.", "E4", kind="quote"),
                    judgement("That finding should not be relied on."),
                ),
            ),
        ),
    ),
    gaps=("What dredging costs",),
    searched=("tidal barrage output", "tidal lagoon silt"),
    evidence=EVIDENCE,
    calculations=(Calculation(id="C1", expression="240 / 60", result="4"),),
    removed=(Removed(text="Orrin has 99 turbines.", evidence=("E1",), reason="99 is unsourced."),),
    skipped=(Skipped(url="https://locked.example/plan.pdf", reason="It needs a password."),),
)
CHINESE = Report(
    run="r2",
    topic="潮汐电站的发电量",
    title="青屿潮汐电站的发电量与泥沙淤积",
    language="zh",
    created=CREATED,
    model="scripted",
    summary=(
        paragraph(
            claim("青屿电站装有六台机组，大潮时功率可达 48 兆瓦。", "E1"),
            claim("泥沙使库容在十年内减少了 4%。", "E2"),
            claim("电站的维护费用逐年下降。", "E1", verdict=Verdict.UNCONFIRMED),
        ),
        paragraph(judgement("在多泥沙的海岸，定期冲淤比增加机组更重要。"), kind="judgement"),
    ),
    sections=(
        Section(
            heading="大潮与小潮",
            parts=(
                lines(
                    "table",
                    *(claim("大潮", "E1"), claim("48 兆瓦", "E1")),
                    *(claim("小潮", "E1"), claim("20 兆瓦", "E1")),
                    columns=("潮型", "功率"),
                ),
                lines("bullets", claim("小潮时功率降至 20 兆瓦。", "E1", kind="quote")),
            ),
        ),
    ),
    gaps=("清淤的费用",),
    evidence=(
        evidence(
            "E1",
            source("qingyu", "青屿潮汐电站简介"),
            "电站位于青屿湾的北侧，建设历时六年，坝顶在夏季向游客开放。"
            "电站装有六台机组，大潮时功率可达 48 兆瓦。小潮时功率降至 20 兆瓦。"
            "湾内的养殖场在电站建成之后迁到了南岸。",
            "发电",
        ),
        EVIDENCE[1],
    ),
)
