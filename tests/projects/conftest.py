import pytest

from quoth.files import write_atomically
from quoth.projects import create_project

SECRET = "The Acme merger closes in March."


@pytest.fixture
def acme(workspace):
    project = create_project(workspace.home, "Acme")
    write_atomically(project.notes / "merger.md", f"# The merger\n\n{SECRET}\n")
    write_atomically(project.uploads / "memo.md", f"# Memo\n\n{SECRET}\n")
    write_atomically(project.root / "flows/hello.yaml", "steps: [{id: a, approval: Sure}]")
    return project


@pytest.fixture
def birch(workspace):
    return create_project(workspace.home, "Birch Café")
