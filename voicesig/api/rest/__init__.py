"""What every API call goes through: its key, its JSON, its errors and its paging."""
