"""The keys that browsers hold, and their certificates. The server never sees a private half."""
