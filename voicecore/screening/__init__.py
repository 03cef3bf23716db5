"""What a recording must pass before its words or its speaker are judged."""
