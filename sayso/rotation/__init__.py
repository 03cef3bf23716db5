"""Listing and rotating the keys that are not the authority's own. See docs/keys.md."""
