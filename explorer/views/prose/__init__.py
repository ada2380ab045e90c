"""Text, formulas and small tables."""
