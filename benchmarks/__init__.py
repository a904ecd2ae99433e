"""Measurements, as ratios within one run. All load stays on loopback and ends by itself."""
