# The orders that one vehicle has. It acknowledges them to the operator, and passes them on to its teammates.
MessageHeader header
Order[] orders
