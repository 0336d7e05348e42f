"""The design model, and the ways to get one: from a live file or a saved export."""
