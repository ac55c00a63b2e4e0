"""The home's policies and guidance: uploading, indexing and searching them."""
