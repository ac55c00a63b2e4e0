"""What becomes of a resident's data: leaving, export, erasure, merging, retention and the audit log."""
