import pytest

from tests.runs.conftest import assistant, assistant_with, site  # noqa: F401
from tests.support.chat import ScriptedModel
from tests.support.drafts import script


@pytest.fixture
def model():
    with ScriptedModel(*script()) as model:
        yield model


@pytest.fixture
def judging(assistant_with, model):  # noqa: F811
    """An assistant that has the scripted chat model."""
    return assistant_with(model.environment)
