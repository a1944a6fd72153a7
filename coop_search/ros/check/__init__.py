"""Listening to a driver, to tell whether it keeps the contract."""
