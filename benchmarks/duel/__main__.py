"""Usage: python -m benchmarks.duel COMMAND. docs/benchmarks.md has the steps of a duel.

record quoth|peer PAGES TOPICS.json ID FOLDER [QUOTH OPTION...]   wait for a model's replies
pending ROOT               list the unanswered requests under ROOT
reply ROOT < replies       each reply follows a line "=== NAME", where NAME.request is its request
replay quoth|peer PAGES TOPICS.json ID FOLDER [QUOTH OPTION...]   paced; print the figures
blind ROOT OUT KEY.json TOPICS.json...                            lay reports out for a judge
tally OUT KEY.json                                                sum the judge's scores
"""

import json
import os
import re
import sys
from pathlib import Path

from benchmarks.duel import blind, relay

_INSIDE = "DUEL_HAS_ONLY_LOOPBACK"


def run(
    mode: str, system: str, pages: str, topics: str, name: str, folder: str, *options: str
) -> None:
    if _INSIDE not in os.environ:
        os.environ[_INSIDE] = "1"
        inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", *sys.orig_argv]
        os.execvp("unshare", ["unshare", "-rn", *inside])
    from benchmarks.duel import running

    topic = next(each for each in json.loads(Path(topics).read_bytes()) if each["id"] == name)
    place, paced = Path(folder).resolve(), mode == "replay"
    print(json.dumps(running.run(system, Path(pages), topic, place, options, paced=paced)))


def pending(root: Path) -> None:
    requests = relay.waiting(root)
    going = [each for each in root.rglob("calls") if not (each.parent / "record.json").exists()]
    print(*(f"{each} ({each.stat().st_size} bytes)" for each in requests), sep="\n")
    print(f"{len(requests)} waiting, {len(going)} runs unfinished")


def reply(root: Path) -> None:
    _, *pieces = re.split(r"^=== (\w{8})\n", sys.stdin.read(), flags=re.MULTILINE)
    for name, text in zip(pieces[::2], pieces[1::2], strict=True):
        requests = [each for each in relay.waiting(root) if each.stem == name]
        for request in requests:
            relay.answer(request, text.strip())
        print(f"{name}: {'answered' if requests else 'no such request is waiting'}")


def main() -> None:
    match sys.argv[1:]:
        case ["record" | "replay", _, _, _, _, _, *_] as arguments:
            run(*arguments)
        case ["pending", root]:
            pending(Path(root))
        case ["reply", root]:
            reply(Path(root))
        case ["blind", root, out, key, *files]:
            topics = (topic for file in files for topic in json.loads(Path(file).read_bytes()))
            Path(key).write_text(json.dumps(blind.lay_out(topics, Path(root), Path(out)), indent=1))
        case ["tally", out, key]:
            print(json.dumps(blind.tally(Path(out), json.loads(Path(key).read_bytes())), indent=1))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
