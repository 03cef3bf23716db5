"""Who may use each route. A new route must be added here, by name or else by its pattern."""


def _named(namespace, names):
    return {f"{namespace}:{name}" if namespace else name for name in names.split()}


ANYONE = {
    *_named("", "front verify api_schema demo demo_sign_in demo_callback demo_sign_out"),
    *_named("bca", "root crl"),
    *_named("log", "checkpoint keys inclusion consistency"),
    *_named("services", "public root manifest report apply progress"),
    *_named("oidc", "discovery jwks authorize"),
    *_named("portal", "retention frozen"),
    *("mfa_list_webauthn", "accounts/2fa/webauthn/"),  # Only a redirect.
    # The ways in.
    *_named("", "account_login account_logout account_inactive account_signup"),
    *_named("", "account_signup_by_passkey account_email_verification_sent"),
    *_named("", "account_confirm_login_code account_reset_password account_reset_password_done"),
    *_named("", "account_reset_password_from_key account_reset_password_from_key_done"),
    *_named("", "mfa_authenticate mfa_login_webauthn mfa_signup_webauthn"),
}

# These take a signed message, a key or a secret link. No session stands in for it.
CREDENTIAL = {
    *_named("verifier", "recordings verdicts evidence releases erasures manifests challenges"),
    *_named("verifier", "scores"),
    *_named("oidc", "token userinfo"),
    *_named("portal", "report_by_link"),
    *_named("console", "first_administrator"),
    *_named("", "mailbox demo_link"),
    "api/v1/requests",
    "api/v1/requests/<uuid:request_id>",
    *(
        f"api/v1/requests/<uuid:request_id>/{rest}"
        for rest in (
            *("send", "void", "events", "original.pdf", "signed.pdf", "audit-certificate.pdf"),
            *("bundle.zip", "parties/<uuid:party_id>/remind", "parties/<uuid:party_id>/correct"),
        )
    ),
}

# Anyone who is signed in, for their own account.
SIGNED_IN = {
    *_named("portal", "home alerts activity secure unfreeze pause resume consents devices"),
    *_named("portal", "sign_out data download delete enrol erase"),
    *_named("documents", "home upload keys register_key shares"),
    *_named("", "api_keys api_create_key api_add_webhook passkey_challenge passkey_answer"),
    *_named("", "account_reauthenticate account_request_reauthentication_code account_email"),
    *_named("", "account_confirm_reauthentication_code account_change_password"),
    *_named("", "account_set_password mfa_index mfa_reauthenticate mfa_reauthenticate_webauthn"),
    *_named("", "mfa_activate_totp mfa_deactivate_totp mfa_add_webauthn"),
    *_named("", "mfa_view_recovery_codes mfa_generate_recovery_codes mfa_download_recovery_codes"),
    *("accounts/password/change/", "accounts/2fa/"),
    *("accounts/2fa/webauthn/add/", "accounts/2fa/totp/activate/", "accounts/2fa/recovery-codes/"),
    "demo/sample-voice",
    # A login that waits is an application's request. Whoever opens it answers as themselves.
    *("oidc:resume", "login_choice"),
}

# Only the person whose thing the address names. No role opens someone else's.
OWNER = {
    *_named("portal", "entry proof report withdraw shorten vouch adapt stop_adapting"),
    *_named("voice", "step consent switch wait ticket outcome"),
    *_named("documents", "wrap_key retire_key report_key certificate request people terms review"),
    *_named("documents", "delete upload_again void remind correct recording sealed share page"),
    *_named("documents", "crop pdf audit bundle sign consent prepare submit decline"),
    *_named("", "api_revoke_key api_webhook api_remove_webhook api_send_test api_send_again"),
    *_named("", "mfa_remove_webauthn mfa_edit_webauthn"),
    "accounts/2fa/webauthn/keys/<int:pk>/remove/",
}

STAFF = {
    "administrator": _named("console", "home new_application application roles remove_role"),
    "officer": {
        *_named("console", "home approve_voice approve_passkey refuse identity"),
        *_named("bca", "keys find_certificate rotate_key revoke_certificate"),
        *_named("services", "home upload discard application inspect_application approve refuse"),
        *_named("services", "inspection inspection_report service inspect renew suspend resume"),
        *_named("services", "revoke stop_inspection"),
    },
    "auditor": {
        *_named("audit", "home records record proof records_export check faults offline log"),
        *_named("audit", "certificates certificate certificate_pem certificates_export"),
        *_named("audit", "manifests manifest manifests_export checkpoint roots"),
    },
}
FOR_STAFF = set().union(*STAFF.values())
