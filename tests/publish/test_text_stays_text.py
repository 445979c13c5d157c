"""Whatever a page, a title or a model says, no format gains a link, an image or markup from it."""

import ctypes
import io
import json
import re
import zipfile
from urllib.parse import urlsplit

import lxml.etree
import lxml.html
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from quoth.document.report import Calculation, Change, Section
from quoth.publish.bibtex import to_bibtex
from quoth.publish.compose import compose
from quoth.publish.docx import to_docx
from quoth.publish.html import to_fragment
from quoth.publish.markdown import to_markdown
from quoth.publish.pdf import to_pdf
from quoth.publish.reader import read_markdown
from quoth.records.documents import Skipped
from quoth.text import markup
from tests.support.reports import (
    claim,
    evidence,
    heading,
    judgement,
    lines,
    paragraph,
    report,
    source,
)

SNIPPETS = [
    *"\\`*_~[]()<>!#|&$^=%:-+.'\"{}@ \n\t\r\0\x1b\u202e\u2028a1é“”",
    *("```", "    ", "\n\n", "1. ", "- ", "> ", "---", "[^1]", "[^1]: ", "[1]", "&amp;", "](", "↳"),
    *("<script>alert(1)</script>", "<img src=//evil.example>", '" onclick="', "<!--", "{{ 7*7 }}"),
    *("![x](http://evil.example/x.png)", "[x](http://evil.example)", "[[Note]]", "*(judgement)*"),
    *("http://evil.example", "<http://evil.example>", "www.evil.example", "me@evil.example"),
    *('#link("http://evil.example")', '#read("x")', r"\input{x}", "” — ", "” … “", "word "),
]
texts = st.lists(st.sampled_from(SNIPPETS), min_size=1, max_size=7).map("".join)
visible = texts.filter(markup.one_line)
# As a careless viewer has it: with raw HTML, images and mathematics.
VIEWER = MarkdownIt("js-default", {"html": True}).use(footnote_plugin).use(dollarmath_plugin)
OURS = {"good.example", "doi.org"}


def filled_with(text):
    """Return a report with `text` in every place that a page, a user or a model can reach."""
    origin = source("good", text, url=f"https://good.example/{text}", authors=(text,), doi=text)
    said, quoted = claim(text, "E1", "C1", reason=text), claim(text, "E1", kind="quote")
    parts = (
        heading(text),
        paragraph(said, quoted, judgement(text), said),
        paragraph(judgement(f"{text} so"), kind="judgement"),
        paragraph(quoted, kind="code"),
        lines("bullets", said, judgement(text)),
        lines("table", said, quoted, columns=(text, text)),
    )
    return report(
        paragraph(said),
        **dict.fromkeys(("title", "topic", "model", "partial"), text),
        **dict.fromkeys(("gaps", "searched"), (text,)),
        sections=(Section(heading=text, parts=parts),),
        evidence=(evidence("E1", origin, text, f"in {text}"),),
        calculations=(Calculation(id="C1", expression=text, result=text),),
        skipped=(Skipped(url=text, reason=text),),
        changes=(Change(kind="changed", before=said, after=said),),
    )


def shape(html):
    """Return a page's elements and the names of their attributes, code spans aside."""
    elements = lxml.html.fromstring(html).iter()
    return [(it.tag, sorted(it.attrib)) for it in elements if it.tag != "code"]


def hosts(urls):
    return {urlsplit(url).hostname for url in urls if not url.startswith("#")}


def pdf_links(pdf):
    for page in pypdfium2.PdfDocument(pdf):
        at, link = ctypes.c_int(), pypdfium2.raw.FPDF_LINK()
        while pypdfium2.raw.FPDFLink_Enumerate(page, at, link):
            action, url = pypdfium2.raw.FPDFLink_GetAction(link), ctypes.create_string_buffer(9999)
            if pypdfium2.raw.FPDFAction_GetURIPath(page.pdf, action, url, len(url)):
                yield url.value.decode()


@settings(max_examples=400)
@given(visible)
def test_escaped_text_shows_as_itself(text):
    shown = lxml.html.fromstring(VIEWER.render(markup.escape(text)))
    assert {it.tag for it in shown.iter()} <= {"p", "code"}
    assert shown.text_content() == markup.one_line(text)
    # GitHub and Obsidian link any address that is not code.
    assert not re.search(r"://|www\.|\w@\w+\.\w", " ".join(shown.xpath("text()")))


@given(visible)
def test_markdown_has_the_same_structure_whatever_the_text(text):
    html, tame = (VIEWER.render(to_markdown(compose(filled_with(it)))) for it in (text, "tame"))
    assert shape(html) == shape(tame)
    assert hosts(lxml.html.fromstring(html).xpath("//@href")) == OURS


@given(visible)
def test_markdown_reads_back_whatever_the_text(text):
    written = filled_with(text)
    claims = read_markdown(to_markdown(compose(written)), written).claims
    assert [claim.sentence.standing for claim in claims if claim.sentence.edited] == []
    assert len(claims) == len(written.sentences) + len(written.changes)


@given(visible)
def test_html_gains_no_element_attribute_or_link(text):
    html, tame = (to_fragment(compose(filled_with(it))) for it in (text, "tame"))
    assert {tag for tag, _ in shape(html)} == {tag for tag, _ in shape(tame)}
    assert not any(re.match("on|src|style", name) for _, names in shape(html) for name in names)
    page = lxml.html.fromstring(html)
    links = [it["link"] for each in page.xpath("//@data-passages") for it in json.loads(each)]
    assert links and hosts([*page.xpath("//@href"), *links]) == OURS


@settings(max_examples=15)
@given(texts)
def test_docx_is_well_formed_and_links_only_to_sources(text):
    archive = zipfile.ZipFile(io.BytesIO(to_docx(compose(filled_with(text)))))
    names = [name for name in archive.namelist() if name.endswith((".xml", ".rels"))]
    parts = [lxml.etree.fromstring(archive.read(name)) for name in names]
    external = [it for part in parts for it in part.xpath("//*[@TargetMode='External']")]
    assert all(it.get("Type").endswith("/hyperlink") for it in external)
    assert hosts(it.get("Target") for it in external) <= OURS


@settings(max_examples=20)
@given(visible)
def test_pdf_links_only_to_sources(text):
    assert hosts(pdf_links(to_pdf(compose(filled_with(text))))) == OURS


@given(visible)
def test_bibtex_has_one_entry_and_no_command_but_ours(text):
    head, *fields, foot = to_bibtex(compose(filled_with(text))).splitlines()
    assert re.fullmatch(r"@article\{[a-z0-9]+,", head)
    assert foot == "}"
    for field in fields:
        bare = re.sub(r"\\text[a-z]+\{\}|\\[#$%&_]", "", field)
        assert re.fullmatch(r"  [a-z]+ = (\{[^{}\\^]*\}|\{\{[^{}\\^]*\}\}),", bare)


@given(texts)
def test_a_note_as_html_loads_nothing(text):
    page = lxml.html.fromstring(f"<div>{markup.parser().render(markup.printable(text))}</div>")
    assert page.xpath("//script | //img | //@src | //@style | //@onclick") == []


@pytest.mark.parametrize(
    "url",
    [
        "javascript:alert(1)",
        " JaVaScRiPt:alert(1)//https://a",
        "data:text/html,x",
        "ftp://a.example",
        "//a.example",
        "file://a.example/share",
        "file:////a.example/share",
    ],
)
def test_a_source_with_an_unsafe_address_is_named_but_not_linked(url):
    item = evidence("E1", source("odd", "Odd", url=url), "Tides turn.")
    document = compose(report(paragraph(claim("Tides turn.", "E1")), evidence=(item,)))
    for html in (to_fragment(document), VIEWER.render(to_markdown(document))):
        page = lxml.html.fromstring(html)
        assert "Odd" in page.text_content()
        assert hosts(page.xpath("//@href")) == set()
    assert "<a" not in markup.parser().render(f"[x](<{url}>)")
