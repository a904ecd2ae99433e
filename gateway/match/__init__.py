"""`turnwire match`: many games between bots, and the statistics of their results.

A `Schedule` numbers the games. `workers` sends them in batches to the local `pool` or a Dask
`cluster`, where a `GameRunner` plays each as a `LocalGame` between `players`: built-in ones,
a `line_player` or a `client_player`. `MatchState` saves the results in the match's `folder` and
adds them to the `standings`, which `report` presents.
The bots come from `--bot`, a `roster` or a folder of `submissions`.
A round may begin with a random `opening`, and `positions` exports every move.
"""
