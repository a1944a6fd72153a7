# Where a ground robot can be: here until still_until_s, and after that no farther than its top speed takes it.

string robot
float64 x_m            # east
float64 y_m            # north
float64 still_until_s  # in seconds from the start
