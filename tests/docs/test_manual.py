import re
import shlex
import subprocess
import sys

import pytest

from quoth import Assistant
from quoth.cli.projects import chosen_project
from quoth.cli.slips import with_command
from tests.docs.reference import DOCS, GROUPS, commands, rewritten
from tests.support.site import TOPIC, Site

ROOT = DOCS.parent
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md")), *sorted(ROOT.glob("examples/README.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def without_code(page):
    return re.sub(r"```.*?```", "", text_of(page), flags=re.DOTALL)


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", without_code(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", ["commands.md", "settings.md"])
def test_the_reference_is_current(page):
    assert text_of(DOCS / page) == rewritten(page)


def test_every_method_is_documented():
    public = [name for name in dir(Assistant) if not name.startswith("_")]
    assert [name for name in public if f"`{name}(" not in text_of(DOCS / "python.md")] == []


def test_the_readme_lists_every_page():
    readme = text_of(ROOT / "README.md")
    assert [page.name for page in DOCS.glob("*.md") if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def exists(link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchor in anchors_of(target))

    links = re.findall(r"\]\((?!https?:)([^)]+)", re.sub(r"`[^`\n]*`", "", without_code(page)))
    assert [link for link in links if not exists(link)] == []


def test_every_part_of_the_editors_card_is_documented():
    parts = re.findall(r"^## \S+$", text_of(ROOT / "roles/editor.md"), re.MULTILINE)
    assert parts and [it for it in parts if f"`{it}`" not in text_of(DOCS / "roles.md")] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_settings_that_are_named_exist(page):
    known = {field.alias for group in GROUPS.values() for field in group.model_fields.values()}
    assert set(re.findall(r"\bQUOTH_[A-Z_]*[A-Z]\b", text_of(page))) <= known | {
        "QUOTH_HOME",
        "QUOTH_PROJECT",
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_options_that_are_shown_exist(page):
    known = dict(commands())
    for line in re.findall(r"^(?:\$ )?(?:quoth|python run\.py) (.+?)\\?$", text_of(page), re.M):
        with chosen_project(shlex.split(line, comments=True)) as arguments:
            words = with_command(arguments, known)
        command = known.get(" ".join(words[:2])) or known.get(words[0])
        options = {name for each in getattr(command, "params", ()) for name in each.opts}
        shown = {word.partition("=")[0] for word in words if word.startswith("--")}
        assert shown <= options | {"--help", "--version", "--install"}, line


def test_the_python_example_runs(monkeypatch):
    example = re.search(r"```python\n(.*?)```", text_of(DOCS / "python.md"), re.DOTALL)[1]
    with Site() as site:
        for name, value in site.environment.items():
            monkeypatch.setenv(name, value)
        program = re.sub(r'research\(".*?"', f"research({TOPIC!r}", example)
        printed = subprocess.check_output([sys.executable, "-c", program], text=True)

    assert "complete" in printed and "barrage" in printed
