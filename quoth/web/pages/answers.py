"""A checked answer, set like a small report so that its citations open in the same way."""

from dataclasses import replace

from markupsafe import Markup

from quoth.document.blocks import Paragraph
from quoth.document.report import Report
from quoth.publish.compose import compose
from quoth.text.language import language_of
from quoth.web.links import article
from quoth.web.running.standing import RunState


def answer_html(run: RunState) -> Markup | None:
    if not run.sentences:
        return None
    # Quotes stand apart, as nothing joins them into prose.
    quoted = all(sentence.kind == "quote" for sentence in run.sentences)
    lines = [(each,) for each in run.sentences] if quoted else [run.sentences]
    report = Report(
        run=run.run,
        topic=run.topic,
        title=run.topic,
        language=language_of(run.topic),
        created=run.created,
        model=None,
        summary=run.blocks or tuple(Paragraph(line) for line in lines),
        sections=(),
        evidence=run.evidence,
    )
    return article(replace(compose(report), about=()))
