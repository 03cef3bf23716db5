"""The Biometric Certification Authority: keys, manifests, the service protocol and the log."""
