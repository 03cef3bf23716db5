"""A certified voice service: the only store of readable voice data."""
