"""Who can open a sealed recording, and letting a further party open it."""
