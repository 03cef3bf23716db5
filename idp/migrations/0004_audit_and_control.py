import django.db.models.deletion
import django.db.models.functions.comparison
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bca", "0003_audit_and_control"),
        ("idp", "0003_signing"),
    ]

    operations = [
        migrations.CreateModel(
            name="BrowserSession",
            fields=[
                ("id", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("browser", models.CharField(max_length=60)),
                ("ip_address", models.CharField(max_length=45)),
                ("session_key", models.CharField(max_length=40)),
                ("password_mark", models.CharField(max_length=16)),
                ("started_at", models.DateTimeField()),
                ("seen_at", models.DateTimeField(db_index=True)),
                ("ended", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Controls",
            fields=[
                (
                    "person",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("paused_at", models.DateTimeField(null=True)),
                ("frozen_at", models.DateTimeField(null=True)),
                ("doubted_from", models.DateTimeField(null=True)),
                ("thaws_at", models.DateTimeField(db_index=True, null=True)),
                (
                    "alerts",
                    models.CharField(
                        choices=[
                            ("each", "Every use"),
                            ("failures", "Failed checks only"),
                            ("digest", "A daily digest"),
                        ],
                        default="each",
                        max_length=20,
                    ),
                ),
                ("digest_from", models.DateTimeField(db_index=True, null=True)),
                ("exported_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Deletion",
            fields=[
                (
                    "person",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="HoldChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("paused", "Paused"),
                            ("resumed", "Resumed"),
                            ("frozen", "Frozen"),
                            ("unfrozen", "Unfrozen"),
                        ],
                        max_length=20,
                    ),
                ),
                ("use", models.CharField(blank=True, max_length=32)),
                ("link", models.CharField(blank=True, max_length=32)),
                ("record_ids", models.JSONField(default=list)),
                ("at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="consent",
            name="one_standing_consent",
        ),
        migrations.AddField(
            model_name="application",
            name="verifiers",
            field=models.ManyToManyField(blank=True, related_name="+", to="bca.service"),
        ),
        migrations.AddField(
            model_name="consent",
            name="expires_at",
            field=models.DateTimeField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="consent",
            name="renewed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="person",
            name="deleted_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="signingkey",
            name="signs_from",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="voicestep",
            name="prefers_to_wait",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="voicestep",
            name="service",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="bca.service",
            ),
        ),
        migrations.AddField(
            model_name="voicestep",
            name="vouching_use",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="idp.voiceuse",
            ),
        ),
        migrations.AddField(
            model_name="voiceuse",
            name="verdict_owed",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="consent",
            name="withdrawn_at",
            field=models.DateTimeField(db_index=True, null=True),
        ),
        migrations.AlterField(
            model_name="enrolment",
            name="person",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="enrolments",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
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
        migrations.AddIndex(
            model_name="voiceuse",
            index=models.Index(fields=["requested_at"], name="idp_voiceus_request_92f769_idx"),
        ),
        migrations.AddIndex(
            model_name="voiceuse",
            index=models.Index(
                condition=models.Q(("verdict_owed", True)),
                fields=["requested_at"],
                name="verdicts_owed",
            ),
        ),
        migrations.AddConstraint(
            model_name="consent",
            constraint=models.UniqueConstraint(
                models.F("person"),
                django.db.models.functions.comparison.Coalesce(
                    "requester", 0, output_field=models.BigIntegerField()
                ),
                models.F("purpose"),
                models.F("service"),
                condition=models.Q(("renewed", False), ("withdrawn_at", None)),
                name="one_standing_consent",
            ),
        ),
        migrations.AddConstraint(
            model_name="enrolment",
            constraint=models.UniqueConstraint(
                fields=("person", "service"), name="enrolled_once_per_service"
            ),
        ),
        migrations.AddField(
            model_name="browsersession",
            name="person",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="browsers",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="holdchange",
            name="person",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="hold_changes",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
    ]
