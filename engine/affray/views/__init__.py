"""What one seat may know of a fight, as plain data."""
