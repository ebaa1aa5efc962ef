"""Reads the containers that mail lies in: one module for each."""
