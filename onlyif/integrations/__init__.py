"""The documents in other people's programs: a tool, a retriever, a chat graph and an MCP server."""
