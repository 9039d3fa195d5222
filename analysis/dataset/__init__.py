"""From a table to a data set: roles, terms, groups, missing data, transforms."""
