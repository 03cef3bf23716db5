from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("idp", "0003_signing"),
    ]

    operations = [
        migrations.AlterField(
            model_name="rolegrant",
            name="role",
            field=models.CharField(
                choices=[
                    ("administrator", "Administrator"),
                    ("officer", "Officer"),
                    ("auditor", "Auditor"),
                ],
                max_length=20,
            ),
        ),
    ]
