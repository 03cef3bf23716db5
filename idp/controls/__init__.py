"""What a person can do about their voice and their data: hold, hear of, download and delete."""
