string vehicle
Flight flight
