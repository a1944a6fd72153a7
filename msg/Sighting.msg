# A place where the subject may have been detected.
string name
float64 stamp_s  # mission time of the last detection
float64 x_m
float64 y_m
float64 radius_m  # holds it with 95% probability
float64 probability  # that it is the subject, and not a false alarm
bool confirmed  # so it is a find
