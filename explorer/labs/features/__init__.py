"""The Features lab."""
