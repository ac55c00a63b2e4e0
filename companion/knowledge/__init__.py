"""What Clara knows when a message arrives: the resident, approved answers and memories, and the bank."""
