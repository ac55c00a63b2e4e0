"""Reading a roster as care homes really save them."""
