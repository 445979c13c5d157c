import io
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsdecls

from quoth.sources.errors import UnreadableError
from quoth.sources.extract.formats import MAX_XML_BYTES
from tests.files.samples import BEES, FERRY, blocks, read, saved, word_paragraph

RAISED = '<w:vertAlign w:val="superscript"/>'


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def zipped(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr(name, content)
    return file.getvalue()


def test_headings_lists_and_tables_keep_their_order():
    document = docx.Document()
    house = document.styles.add_style("House heading", WD_STYLE_TYPE.PARAGRAPH)
    house.base_style = document.styles["Heading 1"]
    document.add_paragraph("Ferries", house)
    document.add_paragraph("Bring a coat.", "List Bullet")
    table = document.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Port"
    for (row, column), text in {(0, 2): "Berths", (1, 0): "Tarn", (1, 2): "7"}.items():
        table.cell(row, column).text = text
    document.add_paragraph(FERRY)
    assert blocks(read(saved(document))) == [
        ("heading", "Ferries"),
        ("item", "Bring a coat."),
        ("row", "Port\tBerths"),
        ("row", "Tarn\t7"),
        ("paragraph", FERRY),
    ]


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (f"{run('It takes ')}<w:del>{run('20')}</w:del><w:ins>{run('35')}</w:ins>", "It takes 35"),
        (run("Seen") + run(" unseen", "<w:vanish/>"), "Seen"),
        (run("Seen") + run(" too", '<w:vanish w:val="0"/>'), "Seen too"),
        (run("£") + run("40", "<w:strike/>") + run("55"), "£55"),
        (run("may ") + run("not ", "<w:dstrike/>") + run("keep hens"), "may keep hens"),
        (run("10") + run("1", RAISED) + run("2", RAISED) + run(" litres"), "10^12 litres"),
        (run("1") + run("st", RAISED), "1st"),
        (f'{run("5 ")}<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>{run("g")}', "5 μg"),
        (
            "<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num>"
            "<m:den><m:r><m:t>n+2</m:t></m:r></m:den></m:f></m:oMath>",
            "1/(n+2)",
        ),
        (
            f"<w:r><w:instrText>PAGE</w:instrText></w:r><w:hyperlink>{run('Map')}</w:hyperlink>",
            "Map",
        ),
        (
            f"{run('Outside')}<w:r><w:txbxContent><w:p>{run('Boxed')}</w:p></w:txbxContent></w:r>",
            "Outside\n\nBoxed",
        ),
    ],
)
def test_a_paragraph_reads_as_word_shows_it(runs, text):
    assert read(word_paragraph(runs)).text == text


def test_footnotes_follow_the_body():
    document = docx.Document()
    document.add_paragraph(FERRY)
    xml = (
        f"<w:footnotes {nsdecls('w')}><w:footnote><w:p>{run(BEES)}</w:p></w:footnote></w:footnotes>"
    )
    name, package = PackURI("/word/footnotes.xml"), document.part.package
    notes = Part(name, CONTENT_TYPE.WML_FOOTNOTES, xml.encode(), package)
    document.part.relate_to(notes, RELATIONSHIP_TYPE.FOOTNOTES)
    assert read(saved(document)).text == f"{FERRY}\n\n{BEES}"


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: word_paragraph(run(FERRY))[:2000], "damaged or incomplete"),
        (lambda: zipped("word/document.xml", "<w"), "damaged or incomplete"),
        (lambda: zipped("word/document.xml", bytes(MAX_XML_BYTES + 1)), "limit of 50 MB"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "in an old format"),
        (lambda: saved(docx.Document()), "no text"),
    ],
)
def test_a_refusal_gives_the_true_reason(make, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(make(), "sample.docx")
