"""The drawing tools."""
