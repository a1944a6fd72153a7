# Every order that has been accepted so far. It is sent again and again, so that a loss or a restart costs none.
MessageHeader header
Order[] orders
