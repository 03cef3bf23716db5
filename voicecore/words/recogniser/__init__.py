"""The second opinion: wav2vec 2.0, which spells out what it hears."""
