"""The help screen, which `?` opens in a fight or a replay."""
