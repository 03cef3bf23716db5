"""Word documents: made self-contained, then converted by LibreOffice."""
