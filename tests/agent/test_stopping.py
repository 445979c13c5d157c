import random
import sys

import pytest

from tests.support.chat import ScriptedModel
from tests.support.copyist import copyist
from tests.support.site import TOPIC, Site
from tests.support.stopping import Trial, fill_disk, interrupt, kill
from tests.support.team import QUESTIONS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Uses signals and prlimit.")


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    with Site() as site, ScriptedModel(copyist(QUESTIONS)) as model:
        home = tmp_path_factory.mktemp("undisturbed")
        yield Trial(home, [TOPIC], site.url, site.fetched, model)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_run_killed_at_random_resumes_to_the_undisturbed_one(trial, tmp_path, seed):
    chance = random.Random(seed)
    tries = (
        trial.stop_and_resume(tmp_path / str(number), kill, trial.random_moment(chance))
        for number in range(8)
    )
    assert next(filter(None, tries)).faults == []


@pytest.mark.parametrize(("stop", "cause"), [(interrupt, "Interrupted."), (fill_disk, "space")])
def test_a_stopped_run_says_why_and_how_to_carry_on(trial, tmp_path, stop, cause):
    stopped = trial.stop_and_resume(tmp_path, stop, trial.line_with("researcher -> editor"))

    assert stopped.faults == [], stopped.told
    assert stopped.finished_calls > 0
    assert cause in stopped.told
    assert "Nothing is lost: `quoth resume " in stopped.told
