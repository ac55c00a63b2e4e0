"""What a reply must do, and whether it does. `review` is the way in, and calls the guard too."""
