"""The Compare lab."""
