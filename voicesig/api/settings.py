"""Settings for DRF and drf-spectacular, which the project's settings take over."""

REST_FRAMEWORK = {
    # Only a key: a cookie would let any page that a signed-in person opens call the API.
    "DEFAULT_AUTHENTICATION_CLASSES": ["voicesig.api.rest.authentication.KeyAuthentication"],
    "DEFAULT_PARSER_CLASSES": ["voicesig.api.rest.parsing.BoundedJsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "voicesig.api.rest.schema.Schema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "voicesig.api.rest.refusals.to_response",
    "UNICODE_JSON": False,  # An error may quote half a surrogate pair, which UTF-8 cannot hold.
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Sayso",
    "DESCRIPTION": "Send contracts for signing by voice. Make a key at /api/keys/.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "ENUM_NAME_OVERRIDES": {
        "RequestStatus": "voicesig.requests.models.SigningRequest.Status",
        "EventKind": "voicesig.requests.models.Event.Kind",
        "TermKind": "voicesig.api.v1.shapes.TERM_KINDS",
    },
}
