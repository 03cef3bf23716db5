"""A verifier on a host of its own: no IdP, no BCA, no pages and no accounts."""
