# Where the simulated subject really is. Only the recorder reads it.
MessageHeader header
float64[] positions_m  # x, y; empty for a subject who is off the map
