"""Fogh and Nesgaard's (2017) models of sentiment toward a target in a thread."""
