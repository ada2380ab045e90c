"""Making and choosing the data in the window."""
