"""Django's settings for a verifier alone."""

from sayso.alone.home import verifier_database
from sayso.base_settings import *  # noqa: F403
from sayso.base_settings import sqlite_at

ROOT_URLCONF = "sayso.alone.urls"
INSTALLED_APPS = ["common", "verifier"]
MIDDLEWARE = ["sayso.alone.views.health", "django.middleware.security.SecurityMiddleware"]
DATABASES = sqlite_at(verifier_database())
