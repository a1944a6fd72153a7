"""What sources give off, and what a sensor reads of it."""
