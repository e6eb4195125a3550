"""The mathematics: each algorithm once, as a generator of steps. Input is trusted."""
