from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("idp", "0004_audit_and_control"),
    ]

    operations = [
        migrations.AddField(
            model_name="enrolment",
            name="login_copy",
            field=models.CharField(default="", max_length=100),
        ),
        migrations.AddField(
            model_name="voiceuse",
            name="adapted",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="voiceuse",
            name="login_copy",
            field=models.CharField(default="", max_length=100),
        ),
        migrations.AlterField(
            model_name="consent",
            name="purpose",
            field=models.CharField(
                choices=[
                    ("account", "Keep your voiceprint"),
                    ("login", "Check your voice when you sign in"),
                    ("sign", "Record your voice when you sign a document"),
                    ("adapt", "Adapt a login copy of your voiceprint"),
                ],
                max_length=20,
            ),
        ),
    ]
