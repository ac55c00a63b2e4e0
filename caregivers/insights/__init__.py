"""Charts and findings about mood, talk and how soon alerts were answered."""
