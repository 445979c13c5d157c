"""All that a plugin needs to import."""

from quoth.errors import ToolError
from quoth.extensions.plugins.declaring import tool
from quoth.extensions.plugins.running import setting

__all__ = ["ToolError", "setting", "tool"]
