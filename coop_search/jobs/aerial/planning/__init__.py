"""From a simulated search to missions that autopilots fly with no link, and a run that scores them."""
