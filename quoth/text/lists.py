"""Lists as people type them."""

import re
from collections.abc import Iterable

from quoth.files import uncoloured
from quoth.text.markup import one_line

LIST_MARK = re.compile(r"^(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\] )?")


def listed(lines: Iterable[str], *, comments: bool = True) -> tuple[str, ...]:
    """Return the items of a typed list, without blanks, `# ` comments, list marks or repeats."""
    bare = (LIST_MARK.sub("", one_line(uncoloured(line))) for line in lines)
    kept = (line for line in bare if line and not (comments and re.match("#+ ", line)))
    return tuple(dict.fromkeys(kept))
