"""Child programs: starting one, its pipes and stderr, and ending it with all that it started."""
