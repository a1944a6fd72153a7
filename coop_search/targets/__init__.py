"""UAV search: tracking, the common operating picture, rewards and planners."""
