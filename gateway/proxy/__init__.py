"""Translating messages between formats, live (`relay`) or in a file (`conversion`)."""
