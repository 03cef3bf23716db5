"""The REST API for providers: keys, the resources under /api/v1/, and webhooks."""
