# The source controller's decision. A robot stops if it is not listed in goals, or once its last order is stale.

MessageHeader header
RobotGoal[] goals
RobotPlace[] places  # if the team keeps a separation: every robot, for those that cannot hear each other
