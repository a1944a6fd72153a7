MessageHeader header
Plan[] plans
