"""The one text front end, in plain Python: sentences, spoken words, pronunciations, then symbol ids."""
