import pytest

from tests.runs.conftest import assistant, assistant_with, site

__all__ = ["assistant", "assistant_with", "site"]

LEASE = """# Tenancy agreement

This agreement is for the flat at {place}.

## Deposit

The tenant pays a deposit of {deposit} pounds before moving in.
{more}"""
PETS = "\n## Pets\n\nPets are not allowed at the property.\n"


@pytest.fixture
def leases(tmp_path):
    """Two leases of one title. Only the first that is named speaks of pets."""
    paths = [tmp_path / "birch.md", tmp_path / "alder.md"]
    paths[0].write_text(LEASE.format(place="Birch Lane", deposit="1,450", more=PETS))
    paths[1].write_text(LEASE.format(place="Alder Road", deposit=900, more=""))
    return paths


def texts(result):
    return [[cell.text for cell in row.cells] for row in result.table.rows]
