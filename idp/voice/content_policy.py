"""The pages' Content-Security-Policy. Only a recorder's may reach another origin."""

from django.http import HttpResponse


def content_policy(*also_connects_to: str) -> str:
    # No `form-action`: browsers apply it to the redirect back to an application.
    reachable = " ".join(["'self'", *also_connects_to])
    return (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        f"media-src blob:; connect-src {reachable}; base-uri 'none'; frame-ancestors 'none'"
    )


def allow_uploads_to(origin: str, response: HttpResponse) -> None:
    if origin:  # The embedded verifier has none of its own.
        response["Content-Security-Policy"] = content_policy(origin)
