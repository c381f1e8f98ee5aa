"""Labelled points: edits, undo history, saving and opening."""
