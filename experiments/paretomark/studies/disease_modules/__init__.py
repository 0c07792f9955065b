"""The disease-module study."""
