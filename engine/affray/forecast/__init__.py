"""Playing a fight out many times, to say how it is likely to end.

A forecast is one more answerer. It rolls for everyone and keeps no log, but plays every attack through the real rule.
"""
