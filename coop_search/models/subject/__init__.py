"""A lost person: where they may be, and how they walk on."""
