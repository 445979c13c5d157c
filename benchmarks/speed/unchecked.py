"""The command with every sentence passed unread, to show by difference what checking costs."""

from unittest.mock import patch

from quoth.team.review.claims import Checked

from quoth.checking.finding import supported
from quoth.cli import main


def _passed(examiner, claim):
    return Checked(claim=claim, evidence=claim.sentence.evidence, finding=supported("Unread."))


if __name__ == "__main__":
    with (
        patch("quoth.team.review.examiner.Examiner.examine", _passed),
        patch("quoth.runner.warm"),
    ):
        main()
