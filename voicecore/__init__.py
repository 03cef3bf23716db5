"""The speech engine. Never imports Django, and importing this package loads nothing heavy."""
