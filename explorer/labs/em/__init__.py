"""The EM lab."""
