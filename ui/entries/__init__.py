"""How an example of each kind of data is entered, and how its answer is shown."""
