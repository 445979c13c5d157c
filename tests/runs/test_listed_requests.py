"""A request for several things at once, which no one passage answers."""

import pytest

TOWN = """# {}

## Population

{} (2024 est.)

## Annual rainfall

{} mm

## Unemployment rate

{}% (2023 est.)

## Council

The council has twelve seats.
"""
LIST = (
    "We may move to {}. A table please: population, annual rainfall, unemployment rate, "
    "house prices, school results, bus times, with the date of every figure."
)


@pytest.fixture
def towns(tmp_path):
    (folder := tmp_path / "towns").mkdir()
    (folder / "Harwick.md").write_text(TOWN.format("Harwick", "48,210", 812, 4.1))
    (folder / "Solvane.md").write_text(TOWN.format("Solvane", "9,377", 655, 6.3))
    return folder


async def test_a_list_is_answered_item_by_item(assistant, towns):
    result = await assistant.research(LIST.format("Harwick or Solvane"), sources=[towns])
    text = result.report.read_text()
    assert [it for it in ("48,210", "9,377", "812", "655", "4.1", "6.3") if it not in text] == []


async def test_a_list_about_a_neighbour_or_of_other_things_is_refused(assistant, towns):
    await assistant.add([towns])
    for asked in (
        LIST.format("Elmsworth"),
        "Harwick, a table please: crime rate, house prices, school results, annual budget",
    ):
        assert (await assistant.ask(asked)).status == "no_evidence"
