"""From a file to a table: formats, finding the table, cells."""
