"""Where the two branches meet: reasoning about claims and code that several checks share."""
