"""Trains the parameters that ship in voicecore. The same data gives the same parameters."""
