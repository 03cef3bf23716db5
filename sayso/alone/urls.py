from django.urls import include, path

from sayso.alone import views

urlpatterns = [path("", views.front), path("verifier/", include("verifier.urls"))]

handler404 = views.not_found
