from django.urls import path

from bca.services.pages import officers, public

app_name = "services"
urlpatterns = [
    path("", public.home, name="public"),
    path("services/", officers.home, name="home"),
    path("services/<str:pk>/", officers.service, name="service"),
]
