import django.db.models.deletion
from django.db import migrations, models

import bca.services.models


class Migration(migrations.Migration):
    dependencies = [
        ("bca", "0002_signers_and_revocation"),
    ]

    operations = [
        migrations.CreateModel(
            name="Approval",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("officer", models.CharField(max_length=100)),
                ("given_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Inspection",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=bca.services.models.new_id,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("service_id", models.CharField(db_index=True, max_length=100)),
                ("description", models.TextField()),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("passed", "Passed"),
                            ("failed", "Failed"),
                            ("unfinished", "Unfinished"),
                        ],
                        default="running",
                        max_length=20,
                    ),
                ),
                ("requested_at", models.DateTimeField()),
                ("finished_at", models.DateTimeField(null=True)),
                ("report", models.TextField(default="")),
                ("report_sha256", models.CharField(db_index=True, default="", max_length=64)),
                ("changes", models.JSONField(default=list)),
                ("problem", models.TextField(default="")),
            ],
            options={
                "get_latest_by": "requested_at",
            },
        ),
        migrations.CreateModel(
            name="ServiceApplication",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=bca.services.models.new_id,
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("service_id", models.CharField(db_index=True, max_length=100)),
                ("description", models.TextField()),
                ("token", models.TextField()),
                ("token_sha256", models.CharField(db_index=True, default="", max_length=64)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("received", "Received"),
                            ("open", "Open"),
                            ("approved", "Approved"),
                            ("refused", "Refused"),
                            ("superseded", "Superseded"),
                        ],
                        db_index=True,
                        default="received",
                        max_length=20,
                    ),
                ),
                ("received_at", models.DateTimeField()),
                ("decided_at", models.DateTimeField(null=True)),
                ("refusal", models.TextField(default="")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="SignedCheckpoint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("size", models.BigIntegerField()),
                ("note", models.TextField()),
                ("signed_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("service", models.CharField(max_length=100)),
                ("type", models.CharField(max_length=40)),
                ("outcome", models.CharField(max_length=20)),
                ("count", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="TallyHead",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("counted", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Tile",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "level",
                        "number",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("level", models.PositiveSmallIntegerField()),
                ("number", models.BigIntegerField()),
                ("hashes", models.BinaryField()),
            ],
        ),
        migrations.RemoveIndex(
            model_name="certificate",
            name="bca_certifi_role_3df6d1_idx",
        ),
        migrations.AddField(
            model_name="certificate",
            name="cross",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="bca.certificate",
            ),
        ),
        migrations.AddField(
            model_name="issuedmanifest",
            name="is_delivered",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="issuedmanifest",
            name="warned_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="loghead",
            name="hashed",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="record",
            name="about",
            field=models.CharField(default="", max_length=100),
        ),
        migrations.AddField(
            model_name="record",
            name="category",
            field=models.CharField(default="", max_length=20),
        ),
        migrations.AddField(
            model_name="record",
            name="erased_by",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="bca.record",
            ),
        ),
        migrations.AddField(
            model_name="record",
            name="outcome",
            field=models.CharField(default="", max_length=20),
        ),
        migrations.AddField(
            model_name="record",
            name="pseudonym",
            field=models.CharField(default="", max_length=100),
        ),
        migrations.AddField(
            model_name="record",
            name="requester",
            field=models.CharField(default="", max_length=100),
        ),
        migrations.AddField(
            model_name="record",
            name="service",
            field=models.CharField(default="", max_length=100),
        ),
        migrations.AddField(
            model_name="service",
            name="changes",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="service",
            name="origin",
            field=models.CharField(default="", max_length=300),
        ),
        migrations.AddField(
            model_name="service",
            name="outage",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="service",
            name="suspended_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="service",
            name="suspension_reason",
            field=models.CharField(default="", max_length=40),
        ),
        migrations.AddField(
            model_name="service",
            name="unreachable_since",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="service",
            name="visited_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AlterField(
            model_name="certificate",
            name="role",
            field=models.CharField(
                choices=[
                    ("root", "root"),
                    ("issuing", "issuing"),
                    ("cross", "cross"),
                    ("manifest_signer", "manifest_signer"),
                    ("consumer", "consumer"),
                    ("timestamper", "timestamper"),
                    ("audit_seal", "audit_seal"),
                    ("log_signer", "log_signer"),
                    ("signer", "signer"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="certificate",
            index=models.Index(
                fields=["issued_at", "serial"], name="bca_certifi_issued__eef850_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="certificate",
            index=models.Index(
                fields=["role", "issued_at", "serial"], name="bca_certifi_role_4c1384_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="certificate",
            index=models.Index(fields=["subject_id"], name="bca_certifi_subject_aeb634_idx"),
        ),
        migrations.AddIndex(
            model_name="certificate",
            index=models.Index(fields=["sha256"], name="bca_certifi_sha256_1116a6_idx"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["time"], name="bca_record_time_4ca60b_idx"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["about"], name="bca_record_about_e68b1e_idx"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["type", "time"], name="bca_record_type_68b40d_idx"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["pseudonym", "time"], name="bca_record_pseudon_9a65ab_idx"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["service", "time"], name="bca_record_service_c23969_idx"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["requester", "time"], name="bca_record_request_a6670a_idx"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["category", "time"], name="bca_record_categor_6a4f5d_idx"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["outcome", "time"], name="bca_record_outcome_56fa9e_idx"),
        ),
        migrations.AddField(
            model_name="approval",
            name="inspection",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="approvals",
                to="bca.inspection",
            ),
        ),
        migrations.AddField(
            model_name="issuedmanifest",
            name="inspection",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="manifests",
                to="bca.inspection",
            ),
        ),
        migrations.AddField(
            model_name="inspection",
            name="application",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="inspections",
                to="bca.serviceapplication",
            ),
        ),
        migrations.AddField(
            model_name="signedcheckpoint",
            name="signer",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="bca.certificate"
            ),
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.UniqueConstraint(
                fields=("day", "service", "type", "outcome"), name="one_tally"
            ),
        ),
        migrations.AddConstraint(
            model_name="approval",
            constraint=models.UniqueConstraint(
                fields=("inspection", "officer"), name="one_approval_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="signedcheckpoint",
            constraint=models.UniqueConstraint(fields=("size",), name="one_checkpoint_a_size"),
        ),
    ]
