"""Whether a reply is whole, safe and true. `review` is the way in."""
