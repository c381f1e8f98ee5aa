"""Icons and sample tables."""
