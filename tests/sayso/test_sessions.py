from django.conf import settings


def test_a_late_request_from_an_ended_session_leaves_the_browsers_newer_cookie(ada):
    name = settings.SESSION_COOKIE_NAME
    late = ada.http.get("/portal/", headers={"Cookie": f"{name}={'x' * 32}"})
    assert "/accounts/login/" in late.headers["Location"]
    assert ada.http.get("/portal/").status_code == 200

    signed_in = ada.http.cookies[name]
    ada.open("/accounts/logout/")
    ada.press("Sign out")
    assert ada.http.cookies.get(name) != signed_in
    assert ada.http.get("/portal/", headers={"Cookie": f"{name}={signed_in}"}).is_redirect
