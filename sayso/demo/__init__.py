"""The demo service provider of a localhost instance, and the shortcuts of a demo instance."""
