"""Which weights can be believed, as statuses and in words."""
