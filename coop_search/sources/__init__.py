"""Source search: ground robots that find the strongest of several sources."""
