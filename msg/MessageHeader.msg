# Heads every message of this package. Positions are metres east and north in the frame "map".
builtin_interfaces/Time stamp
string source  # the vehicle or node that speaks
uint64 sequence  # rises with each message of that source
