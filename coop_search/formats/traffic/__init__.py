"""The kinds of traffic file. `formats.traffic_file` chooses among them."""
