"""One open fight. It takes lines of text, and saves each line before its result is shown."""
