"""A signing request, from its draft to its end, and the people that it goes to."""
