# The whole grid, row by row from the south-west.
MessageHeader header
float64[] density  # estimated mean number of targets in each cell
float32[] reward
