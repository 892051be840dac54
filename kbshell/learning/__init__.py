"""Trainers: each turns examples into a scorecard."""
