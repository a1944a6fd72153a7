"""The search for a lost person as a job."""
