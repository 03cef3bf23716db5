"""`sayso roles`: the operator's way to staff roles, which needs no administrator."""

import json
from datetime import UTC, datetime

import click

from sayso.cli.instance import person_with, start_django

# Spelt out, so that help does not load Django.
_ROLE = click.Choice(["administrator", "officer", "auditor"], case_sensitive=False)


@click.group()
def roles() -> None:
    """List, grant and remove staff roles. Each change is logged and e-mailed."""


@roles.command("list")
@click.option("--json", "as_json", is_flag=True, help="A line of JSON for each person.")
def list_staff(as_json: bool) -> None:
    """Show who holds a role, and their id in the log."""
    start_django()
    from idp.accounts.roles import members_of_staff, staff_id

    members = members_of_staff()
    for member in members:
        held, known_as = sorted(grant.role for grant in member.roles.all()), staff_id(member)
        if as_json:
            click.echo(json.dumps({"email": member.email, "id": known_as, "roles": held}))
        else:
            click.echo(f"{known_as}  {member.email}  {', '.join(held)}")
    if not (members or as_json):
        click.echo("Nobody holds a role yet. Try: sayso roles grant EMAIL administrator")


@roles.command()
@click.argument("email")
@click.argument("role", type=_ROLE)
def grant(email: str, role: str) -> None:
    """Give a role to the account with this address."""
    person = person_with(email)
    from bca.staff import Role
    from idp.accounts.roles import grant_role

    grant_role(person, Role(role), by=None, now=datetime.now(UTC))
    click.echo(f"{person.email} is now an {role}.")


@roles.command()
@click.argument("email")
@click.argument("role", type=_ROLE)
def remove(email: str, role: str) -> None:
    """Take a role away. The last administrator stays."""
    person = person_with(email)
    from bca.staff import Role
    from idp.accounts.roles import remove_role

    remove_role(person, Role(role), by=None, now=datetime.now(UTC))
    click.echo(f"{person.email} is no longer an {role}.")
