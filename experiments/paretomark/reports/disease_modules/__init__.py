"""The report's sections on disease modules."""
