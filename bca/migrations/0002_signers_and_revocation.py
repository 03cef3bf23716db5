import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bca", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="RevocationList",
            fields=[
                (
                    "issuer",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="bca.certificate",
                    ),
                ),
                ("number", models.PositiveBigIntegerField()),
                ("der", models.BinaryField()),
                ("issued_at", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="certificate",
            name="revocation_reason",
            field=models.CharField(default="", max_length=30),
        ),
        migrations.AddField(
            model_name="certificate",
            name="revoked_at",
            field=models.DateTimeField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="certificate",
            name="sha256",
            field=models.CharField(default="", max_length=64),
        ),
        migrations.AddField(
            model_name="certificate",
            name="subject_id",
            field=models.CharField(default="", max_length=200),
        ),
        migrations.AlterField(
            model_name="certificate",
            name="role",
            field=models.CharField(
                choices=[
                    ("root", "root"),
                    ("issuing", "issuing"),
                    ("manifest_signer", "manifest_signer"),
                    ("consumer", "consumer"),
                    ("timestamper", "timestamper"),
                    ("audit_seal", "audit_seal"),
                    ("signer", "signer"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="certificate",
            index=models.Index(fields=["role"], name="bca_certifi_role_3df6d1_idx"),
        ),
    ]
