"""The Django project: settings, URLs, the command line, set-up, the demo and the tour."""
