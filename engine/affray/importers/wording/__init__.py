"""The one reader of printed sentences. It knows kinds of wording, from 2014 and 2024, and no monster or spell."""
