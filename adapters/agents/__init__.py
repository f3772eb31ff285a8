"""The server behind `reasoner mcp`, which offers reasoner to agents as tools. It needs the `mcp` extra."""
