"""The pages under /documents/. They are thin: the rules are in the use cases that they call."""
