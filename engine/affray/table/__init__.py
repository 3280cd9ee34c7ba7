"""One fight in play. It takes lines of text, and saves each before its result is shown."""
