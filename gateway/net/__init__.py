"""Connections: moving bytes and messages, and keeping deadlines.

A `Transport` moves bytes. A `Link` adds a send queue and copies the traffic to a `Tap`. A `Channel`
adds a codec, and so carries messages.
"""
