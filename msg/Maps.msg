# The whole grid, row by row from the south-west.
MessageHeader header
float64[] density  # estimated mean number of targets in each cell
float32[] reward
float32[] in_view_s  # seconds for which each cell was wholly in view; 0 marks ground never searched
