"""The service providers that send their logins here, and their registered policies."""
