"""Reading drafts as people save them, and writing copies that change nothing else."""

import io
import re
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

from quoth.commands.cite.drafts import read_draft
from quoth.commands.cite.markdown import MarkdownDraft
from quoth.commands.cite.marks import Marks
from quoth.commands.cite.outcome import Sourced
from quoth.commands.cite.statements import statements_of
from quoth.errors import UsageError
from quoth.labels import labels
from quoth.sources.errors import UnreadableError
from quoth.sources.extract.formats import Raw
from quoth.sources.extract.parsing import parse
from tests.support.reports import STUDY, evidence

MARKDOWN = """---
title: Not a claim. Really.
---
# Tides <!-- Nor this. -->

The wall is **1,340 metres long.** It opened
in [2011](https://a.example/x_(y)). R&amp;D cost 5\\* more [3].[^mine]

> Eels avoid the pass (Venn et al., 2024). %% A secret. %%

**Birds in 2020**

Never feed these:

- gulls
- ~~ducks~~ swans

| Item | 2019 | 2020 |
|---|---|---|
| Silt \\| mud | 4 t | 4 t |

```
Code is no claim.
```

## References

1. Venn, A. (2024). Silt.

[^mine]: My own note.
"""
CLAIMS = [
    "The wall is 1,340 metres long.",
    "It opened in 2011.",
    "R&D cost 5* more.",
    "Eels avoid the pass.",
    "Never feed these: gulls",
    "Never feed these: swans",
    "Silt | mud: 2019: 4 t",
    "Silt | mud: 2020: 4 t",
]
PASSAGE = evidence("E1", STUDY, "Silt <b>builds</b> *up*.", page=4).passage


def marks(statements, style=None):
    """Every claim is supported, but for those about eels."""

    def found(text):
        verdict = "contradicted" if "Eels" in text else "supported"
        fields = {"sources": (), "reason": "They use it.", "edited": False, "passages": (PASSAGE,)}
        return Sourced(text=text, verdict=verdict, failed="Eels" in text, **fields)

    return Marks.of([(it, found(it.text)) for it in statements if it.is_claim], style, labels("en"))


def claims(path):
    return [each.claim for each in read_draft(path).statements if each.is_claim]


def cited(path, style=None):
    draft = read_draft(path)
    copy = path.with_stem(f"{path.stem}-copy")
    copy.write_bytes(draft.file.cited(marks(draft.statements, style or draft.file.default_style)))
    return copy


@pytest.fixture
def markdown(tmp_path):
    (path := tmp_path / "draft.md").write_text(MARKDOWN)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_markdown_however_it_was_saved(markdown, encoding, newline):
    markdown.write_text(MARKDOWN, encoding, newline=newline)

    assert claims(markdown) == CLAIMS
    assert f"It opened{newline}in".encode() in cited(markdown).read_bytes()


def test_citations_go_outside_the_markup(markdown):
    copy = cited(markdown).read_text()

    assert "long.**[^quoth1] It opened\nin [2011](https://a.example/x_(y)).[^quoth1] R" in copy
    assert "more [3].[^mine][^quoth1]\n" in copy
    assert "2024).[^quoth2] *(contradicted)* %%" in copy
    assert "| 4 t[^quoth1] | 4 t[^quoth1] |" in copy
    assert r"[^quoth1]: “Silt \<b>builds\</b> \*up\*.” — [Silt and output" in copy


@pytest.mark.parametrize("style", [None, "apa", "nature", "oscola"])
def test_a_markdown_copy_can_be_the_next_draft(markdown, style):
    copy = cited(markdown, style)

    assert cited(copy, style).read_text() == copy.read_text()
    if style == "apa":
        assert "x_(y)) [(Venn & Brill, 2024, p. 4)](#quoth-references). R" in copy.read_text()


PIECES = [
    "It is 5 m. ",
    "No",
    "\n",
    "\n\n",
    "- ",
    "> ",
    "\t",
    "**",
    "`",
    "[a](b)",
    "|",
    "|-|-|",
    "\\",
]


@given(
    st.lists(st.sampled_from([*PIECES, "<!--", "-->", "# ", "    ", "&amp;", "好。"]), max_size=25)
)
def test_a_markdown_copy_has_every_character_of_the_draft(pieces):
    file = MarkdownDraft(text := "".join(pieces), "\n")
    copy = file.cited(marks(list(statements_of(file.pieces(), "en")))).decode()

    body = copy.partition("\n\n<!-- Quoth's citations")[0]
    assert re.sub(r"\[\^quoth1\]", "", body) == text.rstrip("\n")


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(instruction, result):
    begin, middle, end = (
        f'<w:r><w:fldChar w:fldCharType="{it}"/></w:r>' for it in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{middle}{run(result)}{end}"


RAISED = '<w:vertAlign w:val="superscript"/>'
PARAGRAPHS = [
    run("Findings", "<w:b/>"),
    run("The wall is 1,3") + run("40 metres", "<w:i/>") + run(" long. It opened in ")
    + '<w:del w:id="1" w:author="Bo"><w:r><w:delText>2009</w:delText></w:r></w:del>'
    + f'<w:ins w:id="2" w:author="Bo">{run("2011.")}</w:ins>' + run("12", RAISED),
    run("Eels avoid the pass ") + field(" ADDIN ZOTERO_ITEM {}", "(Venn 2024)")
    + run(". It holds 10") + run("6", RAISED) + run(" hidden", "<w:vanish/>")
    + f'<w:hyperlink w:anchor="x">{run(" litres.")}</w:hyperlink>',
    run("Never feed these:"),
    run("• gulls"),
]  # fmt: skip
WORD_CLAIMS = [
    *CLAIMS[:2],
    "Eels avoid the pass.",
    "It holds 10^6 litres.",
    "Never feed these: gulls",
    "Silt: 2019: 4 t",
]


@pytest.fixture
def word(tmp_path):
    file = docx.Document()
    for content in PARAGRAPHS:
        file.add_paragraph()._p.extend(parse_xml(f"<w:p {nsdecls('w')}>{content}</w:p>"))
    table = file.add_table(3, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Dredging"
    for cell, text in zip(table._cells[2:], ("Item", "2019", "Silt", "4 t"), strict=True):
        cell.text = text
    file.add_comment(file.paragraphs[1].runs[0], "Is this so?", author="Bo")
    file.sections[0].header.paragraphs[0].text = "Privileged"
    file.save(path := tmp_path / "draft.docx")
    return path


def letters(path):
    """Return each letter that is the user's own, with its formatting."""
    texts = docx.Document(path).element.body.xpath(".//w:t[not(ancestor::w:sdt)] | .//w:delText")
    looks = ([(it.tag, it.values()) for it in t.getparent().xpath("w:rPr/*")] for t in texts)
    return [(letter, look) for t, look in zip(texts, looks, strict=True) for letter in t.text]


def commented(path):
    """Return the words that each comment is on, by its text."""
    file, held, on = docx.Document(path), set(), {}
    for each in file.element.body.xpath(".//w:t | .//w:commentRangeStart | .//w:commentRangeEnd"):
        if not each.tag.endswith("}t"):
            held ^= {int(each.values()[0])}
        on |= {number: on.get(number, "") + (each.text or "") for number in held}
    return [(it.author, on[it.comment_id], it.text) for it in file.comments]


def test_word_is_read_as_its_reader_sees_it(word):
    assert claims(word) == WORD_CLAIMS


def test_a_word_copy_has_comments_and_citations_and_keeps_all_else(word):
    copy = cited(word)

    own, first, _, eels, *_ = commented(copy)
    assert own == ("Bo", "The wall is 1,3", "Is this so?")
    assert first[:2] == ("Quoth: supported", "The wall is 1,340 metres long\xa0[1].")
    assert eels[:2] == ("Quoth: contradicted", "Eels avoid the pass (Venn 2024).")
    assert "They use it." in eels[2] and PASSAGE.text in eels[2] and STUDY.url in eels[2]
    assert letters(copy) == letters(word)
    with zipfile.ZipFile(word) as before, zipfile.ZipFile(copy) as after:
        changed = {name for name in before.namelist() if before.read(name) != after.read(name)}
    assert changed == {"word/document.xml", "word/comments.xml", "docProps/core.xml"}
    with pytest.raises(UnreadableError, match="never evidence"):
        parse(Raw(copy.read_bytes(), copy.as_uri()))


@pytest.mark.parametrize("style", ["apa", "oscola"])
def test_a_word_copy_can_be_the_next_draft(word, style):
    copy = cited(word, style)
    again = cited(copy, style)

    assert claims(copy) == WORD_CLAIMS and commented(again) == commented(copy)
    if style == "oscola":
        with zipfile.ZipFile(again) as package:
            assert package.read("word/footnotes.xml").count(b"Venn and") == 5


def test_what_the_user_types_among_the_references_stays(word):
    file = docx.Document(copy := cited(word))
    file.element.body.xpath(".//w:t")[-1].text += " Mine."
    file.save(copy)
    assert " Mine." in docx.Document(cited(copy)).element.xml


def broken_word():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as package:
        package.writestr("word/document.xml", "<w:doc")
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "told"),
    [
        ("a.pdf", b"%PDF-1.7", "Save it as .docx or .md"),
        ("a.docx", b"Plain text.", "not what its name says"),
        ("a.docx", broken_word(), "damaged"),
        ("a.md", b"", "empty"),
        ("a.md", b"# Only a heading", "no sentence"),
        ("a.md", b"> " * 80 + b"Deep.", "too deeply"),
        ("a.md", b"It is so. " * 10_001, "in parts"),
    ],
    ids=range(7),
)
def test_a_bad_draft_is_refused_with_its_cause(tmp_path, name, content, told):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UsageError, match=told):
        read_draft(tmp_path / name)
