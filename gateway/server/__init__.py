"""Hosting games: a `Server` runs a host for many clients, with admission limits and draining."""
