import django.db.models.deletion
import django.utils.timezone
from django.apps.registry import Apps
from django.db import migrations, models

import common.encryption
import verifier.models


def salt_each_voiceprint(apps: Apps, schema_editor: object) -> None:
    """A new column's default is worked out once, for all rows."""
    voiceprints = apps.get_model("verifier", "StoredVoiceprint").objects
    for pk in list(voiceprints.values_list("pk", flat=True)):
        voiceprints.filter(pk=pk).update(salt=verifier.models.new_salt())


class Migration(migrations.Migration):
    dependencies = [
        ("verifier", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="spentticket",
            name="missed_phrases",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="spentticket",
            name="model_commitment",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="spentticket",
            name="seal",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="storedvoiceprint",
            name="enrolled_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="storedvoiceprint",
            name="salt",
            field=common.encryption.EncryptedBytesField(
                context="voiceprint salt", default=verifier.models.new_salt
            ),
        ),
        migrations.RunPython(salt_each_voiceprint, migrations.RunPython.noop),
        migrations.CreateModel(
            name="HeldEvidence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("jwes", models.TextField()),
                (
                    "ticket",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="verifier.spentticket",
                    ),
                ),
                (
                    "voiceprint",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="verifier.storedvoiceprint",
                    ),
                ),
            ],
        ),
    ]
