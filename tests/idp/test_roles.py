import json
from contextlib import suppress

import pytest
from allauth.account.models import EmailAddress
from click.testing import CliRunner
from django.utils import timezone

from bca.log.models import Record
from bca.staff import Role
from idp.accounts import roles
from idp.accounts.models import Person, SetupLink
from sayso.cli import main
from tests.support.journeys import EMAIL, sign_up
from tests.support.signing import mail_to
from tests.support.threads import at_once

BOB = "bob@example.com"


def person(email=EMAIL):
    return Person.objects.get(email=email)


def give(role, email=EMAIL):
    roles.grant_role(person(email), Role(role), by=None, now=timezone.now())


def changes():
    actions = Record.objects.filter(type="staff.action").order_by("id")
    bodies = [json.loads(record.body) for record in actions]
    return [(b["action"], b["role"], b["by"], b["to"]) for b in bodies if "role" in b]


def command(*arguments):
    return CliRunner().invoke(main, ["roles", *arguments])


@pytest.fixture
def admin(ada):
    give("administrator")
    ada.open("/console/")
    ada.press("Manage roles")
    return ada


def test_a_role_is_granted_and_removed_and_the_log_and_mail_say_by_whom(admin):
    bob, _ = sign_up(BOB), sign_up("cat@example.com")
    give("administrator", "cat@example.com")
    admin.press("Grant the role", email=" Bob@Example.com", role="officer")
    assert bob.http.get("/console/").status_code == 200
    admin.press(f"Remove officer from {BOB}")
    admin.press("Remove the role")
    assert bob.http.get("/console/").status_code == 403

    ids = roles.staff_id(person()), roles.staff_id(person(BOB))
    assert changes()[-2:] == [("role.granted", "officer", *ids), ("role.removed", "officer", *ids)]
    for address in (BOB, "cat@example.com"):
        granted, removed = mail_to(address, "an officer")
        assert f"made by {EMAIL}" in granted.get_content()
        assert "no longer an officer" in removed["Subject"]


@pytest.mark.parametrize(
    ("email", "role", "fault"),
    [
        ("nobody@example.com", "auditor", "No account has that address"),
        (EMAIL, "administrator", "an administrator already"),
        (EMAIL, "king", "not one of the available choices"),
        (BOB, "auditor", "has not confirmed their address"),
    ],
)
def test_a_grant_that_cannot_be_made_says_why(admin, email, role, fault):
    sign_up(BOB)
    EmailAddress.objects.filter(email=BOB).update(verified=False)
    admin.press("Grant the role", email=email, role=role)
    assert fault in admin.text
    assert len(changes()) == 1


def test_changing_a_role_needs_a_fresh_sign_in(admin, wait):
    wait(minutes=11)
    admin.press("Grant the role", email=EMAIL, role="officer")
    assert admin.response.url.path == "/accounts/reauthenticate/"
    assert len(changes()) == 1


def test_the_last_administrator_stays(admin):
    admin.open(f"/console/roles/{person().pk}/administrator/remove")
    admin.press("Remove the role")
    assert "is the last administrator" in admin.text
    with pytest.raises(roles.LastAdministratorError):
        roles.give_up_roles(person(), now=timezone.now())
    assert list(roles.holders(Role.ADMINISTRATOR)) == [person()]


def test_two_administrators_cannot_remove_each_other_at_once(admin):
    sign_up(BOB)
    give("administrator", BOB)
    both = [person(), person(BOB)]

    def remove(n):
        with suppress(roles.LastAdministratorError):
            roles.remove_role(both[n], Role.ADMINISTRATOR, by=both[1 - n], now=timezone.now())

    at_once(2, remove)
    assert roles.holders(Role.ADMINISTRATOR).count() == 1


@pytest.mark.parametrize(
    ("role", "sections"),
    [
        ("administrator", "Console "),
        ("officer", "Console Verifiers Keys "),
        ("auditor", "Audit "),
        (None, ""),
    ],
)
def test_the_navigation_shows_a_role_its_own_pages_and_they_open(ada, role, sections):
    if role:
        give(role)
    ada.open("/accounts/2fa/")
    assert f"Security {sections}Sign out" in ada.text
    for section in sections.split():
        ada.open("/accounts/2fa/")
        ada.press(section)
        assert ada.response.status_code == 200


def test_the_operator_lists_grants_and_removes(ada):
    roles.new_setup_token()
    assert "Nobody holds a role" in command("list").output
    for role in ("administrator", "Auditor"):
        assert command("grant", EMAIL, role).exit_code == 0
    assert not SetupLink.objects.exists()
    assert json.loads(command("list", "--json").output)["roles"] == ["administrator", "auditor"]
    assert command("remove", EMAIL, "auditor").exit_code == 0
    assert changes()[-1] == ("role.removed", "auditor", "operator", roles.staff_id(person()))
    for arguments, fault in [
        (("remove", EMAIL, "administrator"), "last administrator"),
        (("remove", EMAIL, "officer"), "is not an officer"),
        (("grant", BOB, "officer"), "No account"),
    ]:
        refused = command(*arguments)
        assert (refused.exit_code, fault in refused.output) == (2, True)
