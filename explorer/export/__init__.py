"""Pictures, animations, pages and worksheets, painted without a window."""
