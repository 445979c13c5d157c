"""Small model-written documents, made when a test needs them."""

import io
import os

import docx
import typst
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from quoth.sources.extract.formats import Raw
from quoth.sources.extract.parsing import parse

FERRY = "The Marlow ferry carries 240 passengers across the strait in 35 minutes."
BEES = "Tarn bees sleep through the winter in hollow oaks, and their honey is bitter."
IMAGE = "q 400 0 0 400 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"


def read(data, name="sample"):
    return parse(Raw(data.encode() if isinstance(data, str) else data, f"file:///{name}"))


def blocks(document):
    return [(block.kind, document.text[block.start : block.end]) for block in document.blocks]


def typeset(markup):
    return typst.compile(markup.encode(), ignore_system_fonts=True)


def drawn(content, letters=()):
    """Return a one-page PDF of these operators. `letters` says what each code of its font means."""
    pairs = [
        f"<{ord(c):02x}> <{to.encode('utf-16-be').hex()}>" for c, to in (letters or {}).items()
    ]
    table = f"begincmap {len(pairs)} beginbfchar {' '.join(pairs)} endbfchar endcmap"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 400]/Contents 4 0 R"
        "/Resources<</Font<</F 5 0 R>>>>>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        f"<</Type/Font/Subtype/Type1/BaseFont/Helvetica{'/ToUnicode 6 0 R' * bool(letters)}>>",
        f"<</Length {len(table)}>>stream\n{table}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode()


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def word_paragraph(runs):
    """Return a Word file of one paragraph, given as XML."""
    document = docx.Document()
    document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w', 'm')}>{runs}</w:p>"))
    return saved(document)


def fill(folder, files):
    """Write files that look as if they were saved long ago."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        os.utime(path, (1e9, 1e9))
    return folder
