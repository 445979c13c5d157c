"""Reference exports, each read back by a parser that reference managers' users rely on."""

import json
import shutil

import bibtexparser
import docx
import pytest
import rispy
from citeproc.source.json import CiteProcJSON

from quoth.commands.options import make_brief
from quoth.errors import UsageError
from quoth.labels import labels
from quoth.publish import export, publish
from quoth.publish.citation_styles import Cited, find_style, in_style
from quoth.publish.csl import item_of, name_of
from quoth.sources.extract.formats import Raw
from quoth.sources.extract.parsing import parse
from tests.support.reports import ENGLISH, claim, evidence, paragraph, report, source
from tests.support.site import page

TAGS = {
    "title": "Silt & HER2 in <b>eels</b>",
    "author": "Venn, Ada",
    "journal_title": "Tidal Letters",
    "publication_date": "2024/03/09",
    "volume": "12",
    "issue": "3",
    "firstpage": "45",
    "lastpage": "67",
    "doi": "10.5555/silt.24",
    "issn": "1234-5679",
    "pmid": "31234567",
}
HEAD = "".join(f'<meta name="citation_{name}" content="{it}">' for name, it in TAGS.items())
URL = "https://journal.example/silt"
SITE = source("trust", "Counting birds\nTY  - JOUR", publisher="Harbour Trust", year=2021)
PREPRINT = source("pre", "Slow turbines", url="https://arxiv.org/pdf/2401.01234v2", year=2024)
FILING = source("ten", "Annual report", url="https://a.example/k.pdf", period="2019", year=2020)


@pytest.fixture(scope="module")
def article():
    raw = Raw(page("Silt", "Silt builds up behind the wall.", head=HEAD).encode(), URL)
    return parse(raw).snapshot(URL, "", {}).source


@pytest.fixture
def path(tmp_path, article):
    sources = enumerate((article, SITE, PREPRINT, FILING), start=1)
    cited = [evidence(f"E{n}", it, f"Fact {n} holds.", page=n + 6) for n, it in sources]
    said = (paragraph(claim(it.passage.text, it.id)) for it in cited)
    publish(report(*said, evidence=tuple(cited)), tmp_path / "tides.md")
    return tmp_path / "tides.md"


def texts(spans):
    return ["".join(span.text for span in each) for each in spans]


def test_ris_has_types_and_identifiers(path):
    entries = rispy.loads(export(path, "ris").read_text("utf-8"))

    assert [it["type_of_reference"] for it in entries] == ["JOUR", "ELEC", "UNPB", "RPRT"]
    assert entries[0].items() >= {
        "title": TAGS["title"], "authors": ["Venn, Ada"], "secondary_title": "Tidal Letters",
        "date": "2024/03/09", "volume": "12", "number": "3", "start_page": "45", "end_page": "67",
        "doi": "10.5555/silt.24", "issn": "1234-5679", "accession_number": "31234567",
        "urls": [URL],
    }.items()  # fmt: skip
    assert entries[2]["accession_number"] == "arXiv:2401.01234"


def test_csl_json_has_types_and_identifiers_and_replaces_only_itself(path):
    record = path.with_suffix(".json").read_bytes()
    assert export(path, "csl-json") == export(path, "csl-json") == path.with_name("tides.csl.json")
    items = json.loads(path.with_name("tides.csl.json").read_bytes())

    with pytest.warns(UserWarning, match="custom"):  # It came with CSL 1.0.2.
        read = CiteProcJSON(items)
    assert [it.type for it in read.values()] == ["article-journal", "webpage", "article", "report"]
    first = read["venn2024silt"]
    assert list(map(str, (first.DOI, first.PMID, first.page))) == [TAGS["doi"], "31234567", "45-67"]
    assert first.issued.month == 3
    assert path.with_suffix(".json").read_bytes() == record


def test_bibtex_has_types_and_identifiers(path):
    library = bibtexparser.parse_string(export(path, "bibtex").read_text("utf-8"))

    assert not library.failed_blocks
    assert [it.entry_type for it in library.entries] == ["article", "misc", "misc", "techreport"]
    first, _, preprint, _ = library.entries
    fields = [first[name] for name in ("author", "journal", "pages", "doi")]
    assert fields == ["Venn, Ada", "Tidal Letters", "45--67", "10.5555/silt.24"]
    assert preprint["eprint"] == "2401.01234"


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Piet van der Berg", {"family": "van der Berg", "given": "Piet"}),
        ("J. R. O'Neil-Ames", {"family": "O'Neil-Ames", "given": "J. R."}),
        ("Smith JA", {"family": "Smith", "given": "J. A."}),
        ("World Health Organization", {"literal": "World Health Organization"}),
        ("Acme, Inc.", {"literal": "Acme, Inc."}),
        ("王小明", {"literal": "王小明"}),
    ],
)
def test_a_name_is_split_only_if_it_is_a_person_s(written, name):
    assert name_of(written) == name


def test_a_file_has_its_kind_and_no_path():
    item = item_of(source("x", "Sales", url="file:///home/ann/q3.xlsx"), labels("en"))
    assert item == {"type": "dataset", "title": "Sales"}


@pytest.mark.parametrize(
    ("style", "citation", "reference"),
    [
        (
            "APA",
            "(Venn, 2024, p. 50)",
            "Venn, A. (2024). Silt & HER2 in <b>eels</b>. Tidal Letters, 12(3), 45–67. "
            "https://doi.org/10.5555/silt.24",
        ),
        (
            "vancouver",
            "(1)",
            "1. Venn A. Silt & HER2 in <b>eels</b>. Tidal Letters. 2024 Mar 9;12(3):45–67. ",
        ),
        ("nature", "¹", "1. Venn, A. Silt & HER2 in <b>eels</b>. Tidal Letters 12, 45–67 (2024)."),
        ("chicago", "(Venn 2024, 50)", "Venn, A. 2024. “Silt & HER2"),
    ],
)
def test_styles(article, style, citation, reference):
    styled = in_style(style, [[Cited(article, 50)]], labels("en"))
    assert texts(styled.citations) == [citation]
    assert texts(styled.references)[0].startswith(reference)


def test_works_of_one_body_and_year_are_told_apart_and_a_retraction_shows():
    other = source("other", "Anchors", publisher="Harbour Trust", year=2021, retracted=True)
    styled = in_style("apa", [[Cited(SITE)], [Cited(other)]], labels("en"))
    assert texts(styled.citations) == ["(Harbour Trust, 2021a)", "(Harbour Trust, 2021b)"]
    assert "RETRACTED: Anchors" in texts(styled.references)[1]


def test_a_report_cites_in_the_style(path):
    word = docx.Document(export(path, "docx", style="apa"))
    said = [each.text for each in word.paragraphs]

    assert "Fact 1 holds (Venn, 2024, p. 7)." in said
    assert said[said.index("References") + 4].startswith("Venn, A. (2024). Silt")
    assert "Sources" not in said


@pytest.mark.parametrize("format", ["html", "pdf", "docx"])
@pytest.mark.parametrize("style", ["ieee", "oscola"])
def test_every_part_of_a_report_takes_a_style(tmp_path, format, style):
    publish(ENGLISH, path := tmp_path / "all.md")
    plain = export(path, format).read_bytes()
    assert export(path, format, style=style).read_bytes() != plain


def test_the_user_s_own_style_and_bad_ones(path, tmp_path):
    own = shutil.copy(find_style("ieee"), tmp_path / "house.csl")
    assert "Fact 1 holds [1]." in export(path, "html", style=str(own)).read_text("utf-8")
    assert make_brief("tides", style=own).formats == ("docx",)
    own.write_text("<html/>")
    with pytest.raises(UsageError, match="no independent CSL style"):
        make_brief("tides", style=own)
    with pytest.raises(UsageError, match="Try vancouver"):
        make_brief("tides", style="vancuover")
    with pytest.raises(UsageError, match="has no style"):
        export(path, "ris", style="apa")
