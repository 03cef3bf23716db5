"""Version 1 of the resources. The rules are those of `voicesig.requests`."""
