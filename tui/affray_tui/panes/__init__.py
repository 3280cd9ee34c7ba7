"""The parts of a screen that show a fight: the order, the sheets, the map, the log, a question and a forecast."""
