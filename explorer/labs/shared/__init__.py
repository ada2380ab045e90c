"""Pictures and settings that several labs use."""
