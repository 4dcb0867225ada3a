"""Brand and fetch records, what stored bytes mean, and the git store that keeps them."""
