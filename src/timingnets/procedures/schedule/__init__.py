"""A user's own phases and trial types."""
