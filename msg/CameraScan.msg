# One picture, stamped when it was taken, with its detections on the map. Send one even if it holds nothing.
MessageHeader header
View view
float64[] positions_m  # x, y of each detection
float64[] covariances_m2  # 2 x 2 for each detection
