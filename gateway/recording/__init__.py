"""Recordings: JSON Lines with one entry for each chunk of traffic, as `specs/recording.md` says."""

VERSION = 1
