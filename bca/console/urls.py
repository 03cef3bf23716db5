from django.urls import path

from bca.console.pages import overview

app_name = "audit"
urlpatterns = [path("", overview.home, name="home")]
