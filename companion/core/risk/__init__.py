"""The risk screen: whether a message calls for a person, and the fixed words that Clara then says."""
