"""Documents, signing requests, signatures, evidence and offline verification."""
