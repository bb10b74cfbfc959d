"""What everything shares: runs, declarations, the registry, digests and files."""
