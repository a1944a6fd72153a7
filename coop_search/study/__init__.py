"""Missions as experiments: scoring, Monte Carlo studies, pictures and reports."""
