"""Many games between bots, and what follows from them.

A `plan.Schedule` numbers the games. `runner` hands them in `batch`es to an executor: the local
`pool`, or a Dask `cluster`. There a `table` joins a game's host to one of the `players` for each
seat, in a plain blocking loop, because only one bot thinks at a time. The `results` go to the
`folder` and into the `standings`, which `report` shows.
"""
