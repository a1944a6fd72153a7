"""Missions as ground stations and globes read them."""
