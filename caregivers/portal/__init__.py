"""What every staff page and API resource is built on."""
