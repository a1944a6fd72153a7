"""DHP training. Only this package imports torch."""
