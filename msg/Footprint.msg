# A disc that holds the ground that a sensor sees.
float64 x_m
float64 y_m
float64 radius_m
