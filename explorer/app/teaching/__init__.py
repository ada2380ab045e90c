"""Playing, writing and presenting lessons in the window."""
