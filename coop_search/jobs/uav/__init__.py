"""The UAV search: aircraft detect and track moving targets, and learn where they are."""
