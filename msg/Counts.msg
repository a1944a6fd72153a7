# What a counter, such as a Geiger tube, has counted since its last message.
MessageHeader header
float64 counts  # 0 is a reading like any other
float64 live_time_s  # for how long it was able to count
