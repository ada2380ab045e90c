"""Lessons: TOML files of steps, each a state of a lab with a few sentences and perhaps a question."""
