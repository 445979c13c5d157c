"""A draft about the sample site, and a scripted model that judges it."""

import re

from tests.support.chat import calls, computed
from tests.support.judge import judge

TRUE = "The barrage has 16 bulb turbines with a combined capacity of 192 megawatts."
WRONG = "The tidal barrage reduced the area of exposed mudflats by 82 percent."
UNKNOWN = "Our client Zephyrine paid 4,400 crowns for the lighthouse."
ON_THE_WEB = "Orlen is a hard cheese made from the milk of mountain goats."
DRAFT = f"# Marrow Bay\n\nDear Ann,\n\n{TRUE} {WRONG}\n\n{UNKNOWN} Shall we visit?\n"


def script():
    def queries(request):
        lines = re.findall(r"^<(\d+)> (.*?) \(Under", request.last, re.MULTILINE)
        written = (f"{n} {' '.join(text.split()[-5:]).strip('.')}" for n, text in lines)
        return calls("submit_queries", queries=list(written))

    rulings = {"82 percent": "* contradicted: The source has 28 percent.", "I think": "transition"}
    return judge(rulings), computed(queries).when(tool="submit_queries").always()


def standings(citations):
    return {each.text: each.standing for each in citations.sentences}
