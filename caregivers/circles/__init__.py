"""Planning and leading circles, as staff see them."""
