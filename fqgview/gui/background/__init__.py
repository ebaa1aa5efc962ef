"""Runs work in other processes, so that the window never waits."""
