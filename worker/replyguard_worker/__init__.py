"""Thin Celery tasks and their schedule."""
