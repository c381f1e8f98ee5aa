"""The `kdgui` command."""

from kdgui.cli.app import main

__all__ = ["main"]
