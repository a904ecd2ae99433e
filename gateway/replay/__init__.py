"""Plays one side of a recording, and compares what the other side does now with what it did then.

`script` and `bot_script` turn a timeline into steps. A `Replayer` runs them against the live
`peers`, and a `Comparator` decides whether a message means the same as the recorded one.
"""
