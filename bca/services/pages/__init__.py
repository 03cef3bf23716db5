"""The public page, the providers' endpoints and the officers' pages."""
