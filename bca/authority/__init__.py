"""The BCA's keys and the X.509 certificates that it issues."""
