# How strongly a receiver hears the beacon. While it hears nothing, it sends its noise floor, such as -100.
MessageHeader header
float64 rssi_dbm  # from -150 to under 0
