import jsonschema
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema

from sayso.wsgi import in_process_client
from tests.voicesig.api.provider import BEN, body


def test_the_schema_is_public_valid_and_made_without_a_warning(instance):
    GENERATOR_STATS.reset()
    SchemaGenerator().get_schema(public=True)
    assert not GENERATOR_STATS
    schema = in_process_client().get("/api/schema").json()
    validate_schema(schema)
    for methods in schema["paths"].values():
        if "post" in methods:
            assert "Idempotency-Key" in [each["name"] for each in methods["post"]["parameters"]]


def test_real_bodies_fit_the_schema(api):
    components = in_process_client().get("/api/schema").json()["components"]
    sent, draft = api.create(copies=[BEN]), api.create(send=False)
    for name, value in [
        ("NewRequest", body()),
        ("Request", sent),
        ("Request", draft),
        ("RequestPage", api.get("requests", limit=1).json()),
        ("EventPage", api.get(f"requests/{sent['id']}/events").json()),
        ("Error", api.post("requests", {}).json()),
    ]:
        jsonschema.validate(
            value, {"$ref": f"#/components/schemas/{name}", "components": components}
        )
