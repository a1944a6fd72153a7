"""The RViz configurations, installed as coop_search.rviz."""
