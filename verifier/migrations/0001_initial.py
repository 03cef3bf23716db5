from django.db import migrations, models

import common.encryption


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Identity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("service_id", models.CharField(max_length=100)),
                ("private_key", common.encryption.EncryptedBytesField(context="verifier key")),
                ("engine", models.CharField(max_length=20)),
                ("trusted_root", models.TextField()),
                ("manifest", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="SpentTicket",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("consumer", models.CharField(max_length=100)),
                ("nonce", models.CharField(max_length=100)),
                ("ticket_sha256", models.CharField(max_length=64)),
                ("audio_sha256", models.JSONField(default=list)),
                ("spent_at", models.DateTimeField(db_index=True)),
                ("finding", models.CharField(blank=True, max_length=20)),
                ("reason", models.CharField(blank=True, max_length=100)),
                ("faulty_takes", models.JSONField(default=list)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("consumer", "nonce"), name="spent_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="StoredVoiceprint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("consumer", models.CharField(max_length=100)),
                ("pseudonym", models.CharField(max_length=100)),
                ("name", models.CharField(max_length=100)),
                ("voiceprint", common.encryption.EncryptedBytesField(context="voiceprint")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("consumer", "pseudonym", "name"), name="one_voiceprint"
                    )
                ],
            },
        ),
    ]
