import uuid

from django.db import migrations, models

import idp.accounts.models


class Migration(migrations.Migration):
    """Person comes alone: allauth's tables refer to it, and our other tables refer to allauth's."""

    initial = True

    operations = [
        migrations.CreateModel(
            name="Person",
            fields=[
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("email", models.EmailField(max_length=254, unique=True)),
                ("name", models.CharField(blank=True, max_length=150)),
                ("is_active", models.BooleanField(default=True)),
                ("joined_at", models.DateTimeField(auto_now_add=True)),
                ("alias_seed", models.BinaryField(default=idp.accounts.models.new_alias_seed)),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
