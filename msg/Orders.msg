# The source controller's decision. A robot stops if it is not listed, or once its last order is stale.

MessageHeader header
RobotGoal[] goals
