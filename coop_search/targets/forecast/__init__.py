"""The `forecast` strategy: fly where targets are expected, and where a look would teach the most."""
