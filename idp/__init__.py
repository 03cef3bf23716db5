"""The identity provider: accounts, OpenID Connect, voice steps and the portal."""
