# One reading of a light sensor, placed on the map. Its robot and its stamp identify it.

float64 stamp_s      # when it was taken, in seconds from the start
float64 x_m          # east
float64 y_m          # north
float64 illuminance  # in the sensor's own unit: only ratios matter
