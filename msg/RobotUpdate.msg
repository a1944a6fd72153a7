# A ground robot's part of the common operating picture.
# Updates merge in any order and any number of times: a reading that is already known is skipped.

MessageHeader header
float64 x_m            # where the robot is now, east
float64 y_m            # and north
Reading[] readings     # the newest, and older ones in rotation, which fills any gap
float64 still_until_s  # it promises to stay there until then, in seconds from the start
