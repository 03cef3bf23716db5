from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("common", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="lane",
            field=models.CharField(default="", max_length=120),
        ),
    ]
