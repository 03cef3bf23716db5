from django.urls import path

from voicesig.verification import views

urlpatterns = [path("verify/", views.page, name="verify")]
