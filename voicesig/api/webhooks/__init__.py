"""Telling a provider what happened, as the Standard Webhooks specification describes."""
