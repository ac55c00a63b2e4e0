"""A call for a person, from the moment that it is raised until it is resolved."""
