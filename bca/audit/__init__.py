"""Checking the log from outside. Needs no instance, and no Django."""
