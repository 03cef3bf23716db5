"""Trains the network that helps the words check to tell phones apart."""
