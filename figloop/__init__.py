"""What figloop's tools do with a design. server.py moves the messages."""

__version__ = "0.1.0"
