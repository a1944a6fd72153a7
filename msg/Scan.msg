# One look by a UAV's sensor, stamped when it was taken. Send one even if it holds nothing.
MessageHeader header
float64[] range_m  # along the ground, from the point below the aircraft
float64[] azimuth_rad  # anticlockwise from the nose
