"""Who may ask for a person's voice, and for what."""
