"""Printed cards and the page of results."""
