import django.db.models.deletion
from django.db import migrations, models

import common.encryption


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="LogHead",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("size", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Record",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("type", models.CharField(max_length=40)),
                ("time", models.DateTimeField()),
                ("commitment", models.CharField(max_length=64)),
                ("salt", models.BinaryField()),
                ("body", models.TextField()),
                ("index", models.BigIntegerField(null=True, unique=True)),
            ],
        ),
        migrations.CreateModel(
            name="Service",
            fields=[
                ("id", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name="Certificate",
            fields=[
                ("serial", models.CharField(max_length=40, primary_key=True, serialize=False)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("root", "Root"),
                            ("issuing", "Issuing"),
                            ("manifest_signer", "Manifest Signer"),
                            ("consumer", "Consumer"),
                        ],
                        max_length=20,
                    ),
                ),
                ("pem", models.TextField()),
                ("issued_at", models.DateTimeField()),
                ("expires_at", models.DateTimeField()),
                (
                    "issuer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="bca.certificate",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AuthorityKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("private_key", common.encryption.EncryptedBytesField(context="authority key")),
                (
                    "certificate",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="key",
                        to="bca.certificate",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="IssuedManifest",
            fields=[
                ("id", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("token", models.TextField()),
                ("issued_at", models.DateTimeField()),
                ("revoked_at", models.DateTimeField(null=True)),
                (
                    "service",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="manifests",
                        to="bca.service",
                    ),
                ),
            ],
            options={
                "get_latest_by": "issued_at",
            },
        ),
    ]
