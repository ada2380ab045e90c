"""The EM lab."""

from explorer.labs.em.lab import LAB

__all__ = ["LAB"]
