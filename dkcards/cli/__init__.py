"""The command line. It parses options and draws results; the library decides everything."""

from dkcards.cli.app import main

__all__ = ["main"]
