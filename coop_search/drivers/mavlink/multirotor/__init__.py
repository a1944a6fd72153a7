"""Flying a multirotor by its velocity."""
