from django.urls import path

from idp.oidc import authorize, views

app_name = "oidc"
urlpatterns = [
    path(".well-known/openid-configuration", views.discovery, name="discovery"),
    path("oidc/authorize", authorize.authorize, name="authorize"),
    path("oidc/authorize/<uuid:login_id>", authorize.resume, name="resume"),
    path("oidc/token", views.token, name="token"),
    path("oidc/userinfo", views.userinfo, name="userinfo"),
    path("oidc/jwks", views.jwks, name="jwks"),
]
