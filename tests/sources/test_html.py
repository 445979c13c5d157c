"""What is read from a web page: its text, its structure and what it says about itself."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.sources.errors import UnreadableError
from quoth.sources.extract.html import parse_html
from tests.support.site import PAGES, page

URL = "https://bay.example/guide/barrage.html"
PROSE = "The barrage closes the mouth of the bay with a concrete wall, and it opened in 2011."
CHINESE = "软件包管理系统负责安装、升级和删除软件，并且记录每个文件的来源。"


def read(*paragraphs, head=""):
    return parse_html(page("Barrage", *paragraphs, head=head).encode(), URL)


def blocks(document):
    return [(block.kind, document.text[block.start : block.end]) for block in document.blocks]


def test_the_main_text_keeps_its_structure_and_loses_the_furniture():
    document = parse_html(PAGES["/costs"].encode(), URL)

    assert [kind for kind, _ in blocks(document)] == [
        *("heading", "paragraph", "heading", "paragraph", "row", "row", "row", "paragraph")
    ]
    assert ("row", "Dredging\t4 million crowns") in blocks(document)
    assert "About us" not in document.text and "rights reserved" not in document.text


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<pre>if x:\n    <b>go</b>()<br>end</pre>", [("code", "if x:\n    go()\nend")]),
        ("<ul><li>One<ul><li>Two</li></ul></li></ul>", [("item", "One"), ("item", "Two")]),
        ("<dl><dt>ebb<dd>A fall.</dl>", [("term", "ebb"), ("paragraph", "A fall.")]),
        ("<table><tr><td>a<td><td><p>c</p><p>d</table>", [("row", "a\t\tc d")]),
        ('<h2 id="related-work">Related<a href="#r">¶</a></h2>', [("heading", "Related")]),
        ("<h3><button>Is it safe?</button></h3>", [("heading", "Is it safe?")]),
        ("<p>It holds 10<sup>6</sup> tonnes.</p>", [("paragraph", "It holds 10^6 tonnes.")]),
        ('<p>In 2011<sup><a href="#n3">3</a></sup>.</p>', [("paragraph", "In 2011.")]),
        ('<p>It is 9<a href="#n"><sup>[4]</sup></a> m.</p>', [("paragraph", "It is 9 m.")]),
        ("<p>Mo\u0308wen</p>", [("paragraph", "M\xf6wen")]),
        ("<p>It has <del>12</del> 16 gates.</p>", [("paragraph", "It has 16 gates.")]),
        ('<p>£<i style="text-decoration: line-through">40</i>55.</p>', [("paragraph", "£55.")]),
        ("<p>tur&shy;<i>bine</i>\n &amp;&nbsp;ga\u200bte</p>", [("paragraph", "turbine & gate")]),
    ],
)
def test_markup_is_read_as_a_browser_shows_it(markup, expected):
    assert blocks(read(PROSE, markup, PROSE))[2:-1] == expected


@pytest.mark.parametrize(
    ("mathml", "expected"),
    [
        ("<mfrac><mn>1</mn><mn>2</mn></mfrac>", "1/2"),
        ("<mn>3</mn><mfrac><mn>1</mn><mn>2</mn></mfrac>", "3 1/2"),
        ("<msup><mn>2</mn><mrow><mi>n</mi><mo>+</mo><mn>1</mn></mrow></msup>", "2^(n+1)"),
        ("<semantics><msqrt><mi>x</mi></msqrt><annotation>tex</annotation></semantics>", "√x"),
    ],
)
def test_a_formula_keeps_its_meaning(mathml, expected):
    wrapper = '<span class="mwe-math-mathml-a11y" style="display: none;">'
    document = read(PROSE, f"<p>It is {wrapper}<math>{mathml}</math></span> at most.</p>")
    assert f"It is {expected} at most." in document.text


def test_a_manual_keeps_announced_lists_linked_rows_and_footnotes():
    items = "".join(f'<li><a href="/{name}">{name}()</a></li>' for name in ("open", "shut"))
    note = "The gates were replaced in 2019, after salt had corroded their hinges badly."
    document = read(
        *[PROSE] * 10,
        "The gates of the barrage are worked from the control room by these functions:",
        f"<ul>{items}</ul>",
        f'<aside class="footnote"><p>{note}</p></aside>',
        f'<div class="comments"><p>Great post. {PROSE}</p></div>',
    )
    assert blocks(document)[-3:] == [("item", "open()"), ("item", "shut()"), ("paragraph", note)]


def test_an_anchor_that_stays_open_loses_no_text():
    tip = "A file that is opened with this option is saved again in the format that it had."
    section = f'<div><h2><a id="tip"/>Saving</h2><p>{tip}</p></div>'
    assert tip in read(*[PROSE] * 10, section).text


def test_links_are_absolute_and_only_those_that_could_be_read():
    document = read(
        f'<p>{PROSE} See <a href="../fish.html#eels">the <b>fish</b> survey</a> or '
        '<a href="javascript:go()">this</a> or <a href="http://[bad">that</a>.</p>'
    )
    (link,) = document.links
    assert link.url == "https://bay.example/fish.html"
    assert document.text[link.start : link.end] == "the fish survey"


@pytest.mark.parametrize(
    ("text", "encoding", "meta", "header"),
    [
        (CHINESE, "gbk", "gbk", ""),
        (CHINESE + "镕", "gbk", "gb2312", ""),
        (CHINESE, "gbk", "gbk", "iso-8859-1"),
        (CHINESE, "gbk", "", "gbk"),
        (CHINESE * 3, "gbk", "utf-8", "utf-8"),
        (CHINESE, "utf-8", "gbk", "iso-8859-1"),
        (CHINESE, "utf-8-sig", "", "no-such-charset"),
        (CHINESE, "utf-16", "", ""),
        (CHINESE, "utf-16", "gbk", ""),
        ("潮の満ち引きを利用して発電する仕組みです。", "shift_jis", "Shift_JIS", ""),
        ("Плотина закрывает вход в залив.", "cp1251", "windows-1251", ""),
        ("Плотина закрывает вход в залив.", "koi8-r", "windows-1251", "koi8-r"),
        ("Die „Größe“ kostet 5 €.", "cp1252", "iso-8859-1", ""),
        ("Un été à Noël, très âpre.", "cp1252", "", "iso-8859-1"),
    ],
)
def test_text_in_any_encoding_is_read(text, encoding, meta, header):
    declaration = f'<meta charset="{meta}">' if meta else ""
    data = f"<html><head>{declaration}</head><body><p>{text}</p>".encode(encoding)
    assert parse_html(data, URL, header).text == text


@pytest.mark.parametrize("text", [CHINESE, "Größere Schäden für Möwen wären übel, hieß es."])
def test_one_bad_byte_does_not_garble_a_page_in_utf8(text):
    data = page("Title", text, "BAD").encode().replace(b"BAD", b"Cut \xe8 short.")
    assert text in parse_html(data, URL).text


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ('<div id="root"></div><script src="/app.js"></script>', "until a browser runs"),
        ("<p>We use cookies to improve your visit.</p><button>Accept all</button>", "cookies"),
        ("<h1>Just a moment</h1><p>Checking your browser before you go on.</p>", "cookies"),
        ("<p>请启用 JavaScript 后继续访问。</p>", "scripts"),
        ("<p> </p>", "no text"),
    ],
)
def test_a_wall_or_a_shell_is_refused_with_the_reason(body, reason):
    with pytest.raises(UnreadableError, match=reason):
        parse_html(f"<html><body>{body}".encode(), URL)


def test_an_article_about_cookies_is_not_a_wall():
    assert "We use cookies" in read("We use cookies in the examples below.", *[PROSE] * 9).text


def test_metadata_is_what_the_page_declares_and_not_what_it_cites():
    declared = {
        "citation_title": "RETRACTED: Eels and turbines",
        "citation_author": "Okafor, N.",
        "citation_publication_date": "2019/03/07",
        "citation_doi": "doi:10.1234/own.",
    }
    head = "".join(f'<meta name="{name}" content="{text}">' for name, text in declared.items())
    bibliography = "Another study (2001), https://doi.org/10.9999/other, counted the dunlin."

    own, bare = read(PROSE, bibliography, head=head).metadata, read(PROSE, bibliography).metadata

    assert (own.authors, own.published, own.doi) == (
        ("Okafor, N.",),
        date(2019, 3, 7),
        "10.1234/own",
    )
    assert own.retracted
    assert (bare.title, bare.doi, bare.year, bare.retracted) == ("Barrage", None, None, False)


@pytest.mark.parametrize(
    ("linked_data", "year"),
    [
        ('{"@graph": [{"datePublished": "2020-02-29T10:00:00Z"}]}', 2020),
        ('{"datePublished": "2021-02-30"}', 2021),
        ('{"datePublished": "9999-01-01"}', None),
        ('{"datePublished": 5', None),
        ("[" * 5_000, None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_date_is_taken_from_linked_data_if_it_is_sound(linked_data, year):
    head = f'<script type="application/ld+json">{linked_data}</script>'
    assert read(PROSE, head=head).metadata.year == year


def test_nesting_deeper_than_python_recurses_is_read():
    assert PROSE in read("<div>" * 2_000 + PROSE).text


_TAGS = "p h2 li pre table tr td a sup math mfrac svg dl dt style main aside button br".split()  # noqa: SIM905
_SOUP = st.lists(
    st.sampled_from([f"<{slash}{tag}>" for tag in _TAGS for slash in ("", "/")])
    | st.sampled_from((PROSE, '<a href="x">', "<div hidden>", "\ue0001\ue001", "p{display:none}"))
    | st.text(max_size=5),
    max_size=40,
)


@given(_SOUP)
def test_any_markup_gives_blocks_that_tile_the_text_or_a_reason(soup):
    try:
        document = parse_html("".join(soup).encode(), URL)
    except UnreadableError as error:
        assert "no text" in str(error)
        return
    assert "".join(text for _, text in blocks(document)).replace("\n", "") == (
        document.text.replace("\n", "")
    )
    assert all(0 <= link.start < link.end <= len(document.text) for link in document.links)


@pytest.mark.parametrize(
    "layout",
    ['<div role="alert">{}</div><nav><a href="/">Home</a></nav><main>', "<main><aside>{}</aside>"],
)
def test_a_notice_above_the_text_is_part_of_it(layout):
    notice = "WITHDRAWN: this product has been recalled."
    body = f"{layout.format(notice)}<h1>Barrage</h1>{f'<p>{PROSE}</p>' * 12}</main>"
    assert parse_html(f"<html><body>{body}".encode(), URL).text.startswith(notice)
