# A scan placed on the map, so that any peer can use it. Detections are anonymous.
MessageHeader header
Footprint footprint
float64 detection_probability
float64 false_alarms  # mean number in a scan
float64[] positions_m  # x, y of each detection
float64[] covariances_m2  # 2 x 2 for each detection
