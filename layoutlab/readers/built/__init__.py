"""Built graphs: from the recipe that a builder records, which is also what is saved, to a program."""
