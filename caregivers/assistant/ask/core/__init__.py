"""Reading a question about a resident, and answering it from their records. No Django."""
