"""The parts behind the Steps, Tree, Diagram and Points panels."""
