"""What every part shares: settings, geometry, motion, messages and errors."""
