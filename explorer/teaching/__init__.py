"""Lessons: their files, their questions and exercises, and their player."""
