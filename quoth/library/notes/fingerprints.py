"""Short keys by which we know that something has been noted before."""

from quoth.records import digest
from quoth.records.documents import Passage
from quoth.records.notes import Statement
from quoth.text.sentences import sentence_spans
from quoth.text.terms import terms, words


def of_wording(statement: Statement) -> str:
    return digest(*words(statement.text))


def of_quotes(statement: Statement) -> set[str]:
    """Return a key for each quoted sentence. These stay the same however a claim is worded."""
    return {
        digest(*words(citation.quote[start:end]))
        for citation in statement.citations
        for start, end in sentence_spans(citation.quote)
    }


def of_passage(passage: Passage) -> str:
    return digest(*words(passage.text))


def of_subject(title: str) -> str:
    """Return a key that ignores a title's word order, inflection and small words."""
    # "C" and "C++" have the same terms, but are not the same subject.
    return digest(*sorted({*terms(title), *(set(title) & set("+#"))} or {title}))
