"""A resident's tablet: pairing it, and the pages that it shows."""
