# Commands to hold for step_s each, from the stamp of the enclosing message on.
string vehicle
float64 step_s
float64[] commands  # the numbers of each in turn; a bank in radians, or a velocity east and north
float64[] path_m  # x, y at the end of each command
bool blind  # nothing learned later would change it, so it never goes stale
