"""Standing in for one side of a recording, and comparing what the other side does now.

`script` and `bot_script` turn a timeline into steps. A `Performance` takes them in order, with
the live `peers`; a `Judge` says whether a message means what the recorded one did.
"""
