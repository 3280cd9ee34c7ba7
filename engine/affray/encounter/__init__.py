"""From a TOML file to an `Encounter`, or to a list of its mistakes."""
