"""People, their factors, and what this browser session has proved. Built on django-allauth."""
