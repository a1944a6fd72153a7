# One reading of a robot's sensor, placed on the map. Its robot and its stamp identify it.

float64 stamp_s      # when it was taken, in seconds from the start
float64 x_m          # east
float64 y_m          # north
float64 illuminance  # as the sensor gave it: for other fields than light, counts or dBm
float64 exposure_s   # the live time of counts; otherwise 1
