"""Seeded mixes of all that a user does, with a marker word in each private document and own line.

After every step: no marker has gone where it was not sent, and none of the user's is lost.
"""

import random
import re
import zipfile

import pytest

from tests.support.chat import ScriptedModel
from tests.support.copyist import copyist, questions_from
from tests.support.site import PAGES, Reply

TOPIC = "How does the Marrow Bay barrage work?"
MEMO = """# {0} turbine plan

The Marrow Bay barrage works with secret {0} turbines from the year {1}. Each {0} turbine in the
barrage generates power on both tides for {1} homes.
"""
SECRETS = ("Zephyrine", "Quillomar", "Vandertosk")
OPENING = ("add", "research_named", "edit_note", "edit_report")
STEPS = (
    *("add", "research_web", "research_named", "research_my_files", "ask", "edit_note"),
    *("edit_note", "edit_report", "update", "export", "backup", "restore", "forget_note"),
    *("forget", "forget", "update", "ask", "research_web", "resume"),
)


def contents(path):
    if not zipfile.is_zipfile(path):
        return path.read_bytes().lower()
    with zipfile.ZipFile(path) as zip_:
        return b"".join(map(zip_.read, zip_.namelist())).lower()


def found(markers, *texts):
    text = " ".join(map(str, texts)).lower()
    return {marker for marker in markers if marker.lower() in text}


class User:
    def __init__(self, chance, assistants, site, model, folder):
        self.chance, self.assistants, self.site, self.model = chance, assistants, site, model
        self.quoth, self.workspace = assistants[0], assistants[0].workspace
        self.memos = {secret: folder / f"memo-{n}.md" for n, secret in enumerate(SECRETS)}
        for year, (secret, path) in enumerate(self.memos.items(), 2031):
            path.write_text(MEMO.format(secret, year))
        self.stored, self.forgotten = set(), set()
        self.given = {}
        """The markers that each report's research was allowed to see."""
        self.own = {}
        """Each of the user's own words, with the note's id or the report that it is in."""
        self.typed = []
        self.backups = []

    def one_of(self, things):
        return self.chance.choice(sorted(things))

    def new_word(self, place):
        self.typed.append(f"ownword{len(self.typed):03}x")
        self.own[self.typed[-1]] = place
        return self.typed[-1]

    def holders(self, marker):
        files = (path for path in self.workspace.root.rglob("*") if path.is_file())
        return {path for path in files if marker.lower().encode() in contents(path)}

    def reports(self):
        return [path for path in self.given if path.exists()]

    async def run(self, start, allowed):
        """Run in quote mode or with the model, and see what the run was shown."""
        self.model.requests.clear()
        result = await start(self.chance.choice(self.assistants))
        assert result.status in ("complete", "no_evidence"), result.message
        barred = {*SECRETS, *self.typed} - allowed
        steps = await self.quoth.trace(result.run)
        handed = (step.output for step in steps if step.name == "Assignment")
        for_workers = [each for each in handed if each and each["scope"] == "web"]
        assert not found([*SECRETS, *self.typed], for_workers, *self.site.requests)
        assert not found(barred, *(request.text for request in self.model.requests))
        if result.report:
            assert not found(barred, result.report.with_suffix(".json").read_text("utf-8"))
        return result

    async def research(self, allowed, **options):
        result = await self.run(lambda it: it.research(TOPIC, depth="quick", **options), allowed)
        if result.report:
            assert not found(set(SECRETS) - allowed, result.report.read_text("utf-8"))
            self.given[result.report] = allowed

    def name_a_memo(self):
        secret = self.one_of(SECRETS)
        self.stored.add(secret)
        self.forgotten.discard(secret)
        return secret

    async def add(self):
        await self.quoth.add(self.memos[self.name_a_memo()])

    async def research_web(self):
        await self.research(set())

    async def research_named(self):
        secret = self.name_a_memo()
        await self.research({secret}, sources=self.memos[secret], web=self.chance.random() < 0.5)

    async def research_my_files(self):
        await self.research({*self.stored, *self.typed}, my_files=True)

    async def ask(self):
        about = self.one_of(self.reports()).stem if self.reports() else None
        await self.run(lambda it: it.ask(TOPIC, about=about), {*self.stored, *self.typed})

    async def edit_note(self):
        for note in sorted(await self.quoth.notes(), key=lambda note: note.file):
            lines = note.text.split("\n")
            places = [at for at, line in enumerate(lines) if re.match(r"- |  > .", line)]
            if places and self.chance.random() < 0.8:
                for form in (" I say {}.", self.one_of(["\n  - {}", "\n\n{}\n"])):
                    lines[self.one_of(places)] += form.format(self.new_word(note.id))
                text = "\n".join(lines)
                if self.chance.random() < 0.5:
                    await self.quoth.save_note(note.title, text, note.id, note.revision)
                else:
                    (self.workspace.notes / note.file).write_text(text, "utf-8")

    async def edit_report(self, path=None):
        if self.reports():
            path = path or self.one_of(self.reports())
            lines = path.read_text("utf-8").split("\n")
            cited = [at for at, line in enumerate(lines) if re.search(r".\[\^\d+\]", line)]
            at = self.one_of(cited or [1])
            lines[at] += self.one_of([" I say {}.", "\n\nI say {}.\n"]).format(self.new_word(path))
            path.write_text("\n".join(lines), "utf-8")

    async def update(self):
        self.site.pages["/barrage"] = self.site.pages["/barrage"].replace("only", "only just", 1)
        for secret, path in self.memos.items():
            path.write_text(MEMO.format(secret, self.chance.randrange(2031, 2099)))
        for path in self.chance.sample(self.reports(), min(2, len(self.reports()))):
            allowed = (self.given[path] - self.forgotten) | set(self.typed)
            await self.run(lambda it, path=path: it.update(path), allowed)

    async def resume(self):
        """Between a run that fell short and its end, the user may edit and forget."""
        secret, self.site.pages["/down"] = self.name_a_memo(), Reply(status=503)
        sources = [self.memos[secret], f"{self.site.url}/down"]
        first = await self.quoth.research(TOPIC, depth="quick", sources=sources)
        self.given[first.report] = {secret}
        await self.edit_report(first.report)
        await self.forget(secret)
        self.site.pages["/down"] = Reply(PAGES["/costs"])
        await self.run(lambda it: it.resume(first.run), set(self.typed))

    async def export(self):
        if self.reports():
            await self.quoth.export(self.one_of(self.reports()), self.one_of(["html", "docx"]))

    async def backup(self):
        path = await self.quoth.backup()
        self.backups.append((path, set(self.own)))

    async def restore(self):
        """What it takes back is in the backup that it makes first, and restoring that undoes it."""
        if self.backups:
            path, own = self.chance.choice(self.backups)
            previous = (await self.quoth.restore(path)).previous
            assert all(self.holders(word) - {path} for word in own & self.own.keys())
            await self.quoth.restore(previous)
            # Files stay, so a backup that `forget` listed leaves its notes to be forgotten again.
            for secret in sorted(self.forgotten):
                if any(path.parent == self.workspace.notes for path in self.holders(secret)):
                    await self.quoth.forget(str(self.memos[secret]))

    async def forget_note(self):
        if notes := sorted(await self.quoth.notes(), key=lambda note: note.file):
            note = self.chance.choice(notes)
            backups = (await self.quoth.forget(note.id)).backups
            for word in [word for word, place in self.own.items() if place == note.id]:
                del self.own[word]
                assert self.holders(word) <= set(backups)

    async def forget(self, secret=None):
        if not self.stored:
            return
        noted = found(self.stored, *(note.text for note in await self.quoth.notes()))
        secret = secret or self.one_of(noted or self.stored)
        quoting = {
            self.workspace.notes / note.file
            for note in await self.quoth.notes()
            if any(secret in line and "I say" in line for line in note.text.split("\n"))
        }
        told = await self.quoth.forget(str(self.memos[secret]))
        self.stored.remove(secret)
        self.forgotten.add(secret)
        assert self.holders(secret) <= {*told.reports, *told.backups, *told.files}
        assert len(told.shortened) >= len(quoting)

    async def check(self):
        for word, place in self.own.items():
            is_note = isinstance(place, str)
            text = (await self.quoth.note(place)).text if is_note else place.read_text("utf-8")
            assert word in text, place
        for secret in self.forgotten:
            folders = {
                path.relative_to(self.workspace.root).parts[0] for path in self.holders(secret)
            }
            assert folders <= {"reports", "backups"}, secret


@pytest.mark.parametrize("seed", [1, 2])
async def test_nothing_leaks_lingers_or_is_lost(assistant_with, site, tmp_path, seed):
    chance = random.Random(seed)
    with ScriptedModel(copyist(questions_from(["Marrow Bay barrage turbines"]))) as model:
        assistants = [assistant_with(), assistant_with(model.environment)]
        user = User(chance, assistants, site, model, tmp_path)
        for step in (*OPENING, *chance.sample(STEPS, len(STEPS))):
            print(step)
            await getattr(user, step)()
            await user.check()
    assert user.typed and user.given
