"""Trainers, which turn examples into a scorecard; rule induction, clustering and evaluation."""
