"""The signed messages between consumers, verifiers and the BCA. Never imports Django."""
