"""From anonymous detections to tracks."""
