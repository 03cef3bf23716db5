"""Offline verification of a signed PDF or its bundle. Only `views` and `urls` know of Django."""
