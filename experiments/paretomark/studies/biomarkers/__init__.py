"""The patient-biomarker study."""
