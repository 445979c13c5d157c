"""Tools that users add: plugins, and the tools of MCP servers."""
