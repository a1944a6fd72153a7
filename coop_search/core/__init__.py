"""What every part shares: messages, settings, orders, scenes, plugins and errors."""
