"""The probes that look for a leaked secret."""
