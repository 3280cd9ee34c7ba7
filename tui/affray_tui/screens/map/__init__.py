"""The screen on which the GM paints a map and places tokens, in a fight or in the builder."""
