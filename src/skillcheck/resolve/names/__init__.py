"""References to names in the code: symbols, members, parameters, variables and skills."""
