from django.urls import path

from bca.log import views

app_name = "log"
urlpatterns = [
    path("checkpoint", views.checkpoint, name="checkpoint"),
    path("keys", views.keys, name="keys"),
    path("inclusion", views.inclusion, name="inclusion"),
    path("consistency", views.consistency, name="consistency"),
]
