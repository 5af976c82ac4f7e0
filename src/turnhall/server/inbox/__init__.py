"""Bring notices to their users: to open pages at once, and to other browsers by Web Push."""
