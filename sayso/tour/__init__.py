"""The whole journey on a throwaway instance, with synthetic voices in place of a microphone."""
