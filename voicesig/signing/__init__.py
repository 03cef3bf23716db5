"""One signature, from consent to its timestamp, and what everyone gets after the last."""
