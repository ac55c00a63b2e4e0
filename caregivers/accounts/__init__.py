"""How members of staff prove who they are: signing in, passwords, the second step, tokens and stations."""
