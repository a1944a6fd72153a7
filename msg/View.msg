# A camera's place and attitude. With no bank or pitch it looks straight down, with the top of its picture
# toward its heading. A pitch of -pi/2 looks at the horizon ahead.
float64 x_m
float64 y_m
float64 z_m
float64 heading_rad  # anticlockwise from east
float64 bank_rad
float64 pitch_rad
