# Where the simulated targets really are. Only the recorder reads it.
MessageHeader header
int64[] ids
float64[] positions_m  # x, y of each target
int64[] detected  # indices of those that some UAV detected at this step
