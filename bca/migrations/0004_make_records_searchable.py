import json

from django.db import migrations

_ABOUT = ("original_sha256", "use", "consent", "manifest", "serial")
_COPIED = ("pseudonym", "service", "requester", "category", "outcome")


def copy_fields_from_bodies(apps, schema_editor):
    records = apps.get_model("bca", "Record").objects
    for pk, kind, text in records.order_by("id").values_list("id", "type", "body").iterator():
        body = json.loads(text)
        fields = {name: body.get(name) or "" for name in _COPIED}
        fields["about"] = next((body[key] for key in _ABOUT if body.get(key)), "")
        if kind == "use.concluded":  # Only its request named the requester.
            requesters = records.filter(about=body["use"]).values_list("requester", flat=True)
            fields["requester"] = next(iter(requesters), "")
        records.filter(pk=pk).update(**fields)


class Migration(migrations.Migration):
    dependencies = [("bca", "0003_audit_and_control")]
    operations = [migrations.RunPython(copy_fields_from_bodies, migrations.RunPython.noop)]
