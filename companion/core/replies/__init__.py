"""What Clara says: a reply from the bank, staff's own words, or a model's draft. `planning` is the way in."""
