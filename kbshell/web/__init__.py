"""Consultation in the browser, and the JSON API."""
