"""What the jobs that fly have in common: the team, its airspace and its starts."""
