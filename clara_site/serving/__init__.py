"""What `clara serve` puts between the network and the application."""
