"""Uploads become PDFs fit for signing. No Django; untrusted bytes are parsed only in workers."""
