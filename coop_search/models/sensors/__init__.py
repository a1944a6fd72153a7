"""What aircraft see of the ground."""
