"""Where a person sees every use of their voice, and decides who may ask for it."""
