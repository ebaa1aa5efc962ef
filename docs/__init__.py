"""The manual, installed as fqgview.manual so that the window can show it."""
