"""Registers figloop with MCP clients, and finds out why it does not work."""
