"""The truth, which searchers never see: targets, sensors and simulated vehicles."""
