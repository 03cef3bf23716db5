"""Starting Django for a command that must not meet an earlier release's tables."""

from sayso.cli.instance import start_django
from sayso.cli.refusals import Refusal


def start_upgraded(*, verifier_too: bool = False) -> None:
    start_django(verifier_too=verifier_too)
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise Refusal("This instance's database is not up to date. Run `sayso setup` first.")
