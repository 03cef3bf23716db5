from django.urls import path

from idp.console import role_views, views

app_name = "console"
urlpatterns = [
    path("", views.home, name="home"),
    path("first/<str:token>", views.first_administrator, name="first_administrator"),
    path("applications/new", views.application, name="new_application"),
    path("applications/<int:pk>", views.application, name="application"),
    path("voices/<int:pk>/approve", views.approve, {"factor": "voice"}, name="approve_voice"),
    path("passkeys/<int:pk>/approve", views.approve, {"factor": "passkey"}, name="approve_passkey"),
    path("people/<uuid:pk>/refuse", views.refuse, name="refuse"),
    path("people/identity", views.identity, name="identity"),
    path("roles/", role_views.staff_page, name="roles"),
    path("roles/<uuid:pk>/<slug:role>/remove", role_views.remove, name="remove_role"),
]
