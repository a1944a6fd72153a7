"""The source search: ground robots find the strongest of several sources."""
