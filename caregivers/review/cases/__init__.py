"""The home's own test cases for the risk screen."""
