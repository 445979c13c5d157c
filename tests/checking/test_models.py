import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from quoth.checking.entailment import ENGLISH_MODEL
from quoth.checking.premise import TRANSLATING_MODEL
from quoth.errors import QuothError
from quoth.retrieval.models import onnx_model, preparing
from quoth.retrieval.models.embedder import load_embedder
from quoth.retrieval.models.onnx_tokenizer import Tokenizer

WORDS = st.sampled_from(
    ["tide", "Turbines", "3.14", "潮汐发电", "größer", "`x_y`", "🌊", "\n", "é"]
)
TEXTS = st.lists(WORDS, min_size=1, max_size=12).map(" ".join)


@pytest.fixture(scope="module")
def both_tokenizers():
    path = preparing.prepare("classifier", ENGLISH_MODEL) / preparing.TOKENIZER
    return Tokenizer(path), tokenizers.Tokenizer.from_file(str(path))


@given(TEXTS, TEXTS, st.sampled_from([1, 100]))
def test_our_tokenizer_agrees_with_the_librarys(both_tokenizers, premise, claim, repeats):
    ours, theirs = (each.encode(premise * repeats, claim) for each in both_tokenizers)
    assert ours == (theirs.ids, theirs.type_ids)


def test_a_translation_is_nearer_than_another_subject():
    texts = ["The tide turns the turbines.", "潮水推动涡轮机。", "The cheese ripens in caves."]
    english, chinese, other = load_embedder(TRANSLATING_MODEL).embed(texts)
    assert english @ english == pytest.approx(1)
    assert english @ chinese > english @ other + 0.3


def test_a_damaged_model_names_its_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(preparing, "user_cache_path", lambda _: tmp_path)
    preparing.folder_of("embedding", "some/model").mkdir(parents=True)
    with pytest.raises(QuothError, match=r"damaged[\s\S]*Delete that folder"):
        onnx_model.OnnxModel("embedding", "some/model")
