"""Edits, undo, playback and background work, in plain Python with callbacks."""
