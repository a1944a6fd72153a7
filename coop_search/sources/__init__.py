"""Source search: ground robots that find the brightest of several sources."""
