"""What every group of settings shares."""

from pydantic import BaseModel, ConfigDict


class Group(BaseModel):
    """Related settings. A field's alias is its variable, and its description is its manual."""

    model_config = ConfigDict(frozen=True, populate_by_name=True, hide_input_in_errors=True)
