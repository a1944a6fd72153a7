# A place for one robot to drive to. A goal less than a step away also sets its speed.

string robot
float64 x_m  # east
float64 y_m  # north
