from django.db import migrations, models

import common.encryption


class Migration(migrations.Migration):
    dependencies = [
        ("verifier", "0002_seals"),
    ]

    operations = [
        migrations.AddField(
            model_name="identity",
            name="location",
            field=models.CharField(default="/verifier/", max_length=300),
        ),
        migrations.AddField(
            model_name="identity",
            name="name",
            field=models.CharField(default="Sayso verifier", max_length=200),
        ),
        migrations.AddField(
            model_name="identity",
            name="next_key",
            field=common.encryption.EncryptedBytesField(context="verifier key", null=True),
        ),
        migrations.AddField(
            model_name="identity",
            name="previous_key",
            field=common.encryption.EncryptedBytesField(context="verifier key", null=True),
        ),
        migrations.AddField(
            model_name="identity",
            name="provider",
            field=models.CharField(default="The operator of this Sayso instance", max_length=200),
        ),
        migrations.AddField(
            model_name="spentticket",
            name="score",
            field=models.FloatField(null=True),
        ),
    ]
