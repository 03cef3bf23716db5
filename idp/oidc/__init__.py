"""OpenID Connect. The only part of Sayso that imports Authlib."""
