"""Voting, evaluation and decision regions."""
