"""The parts of the ``features`` benchmark."""
