"""The files that `turnwire new LANGUAGE --game blokus` copies: rules, and a searching bot."""
