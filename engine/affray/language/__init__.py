"""Reading what people type: words, names, conditions and free text, and the intents that they become."""
