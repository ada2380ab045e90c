"""The Kleinberg lab."""
