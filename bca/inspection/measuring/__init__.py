"""Measuring a service on real speech, with the lab.

This loads numpy and the audio decoders, so it is imported only when a corpus is given.
"""
