"""Training and evaluation of the speech engine. Never imports Django."""
