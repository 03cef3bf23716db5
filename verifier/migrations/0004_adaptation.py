import django.db.models.deletion
from django.db import migrations, models

import common.encryption


class Migration(migrations.Migration):
    dependencies = [
        ("verifier", "0003_audit_and_control"),
    ]

    operations = [
        migrations.AddField(
            model_name="spentticket",
            name="adapted",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="spentticket",
            name="erased",
            field=models.CharField(blank=True, db_index=True, max_length=64),
        ),
        migrations.CreateModel(
            name="LoginCopy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("voiceprint", common.encryption.EncryptedBytesField(context="login copy")),
                ("revision", models.PositiveIntegerField(default=0)),
                (
                    "enrolled",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="verifier.storedvoiceprint",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("enrolled", "name"), name="one_login_copy")
                ],
            },
        ),
    ]
