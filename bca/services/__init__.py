"""Certified services and their manifests."""
