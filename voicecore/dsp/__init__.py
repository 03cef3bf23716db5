"""Signal processing that the checks share: pure numpy, with no I/O."""
