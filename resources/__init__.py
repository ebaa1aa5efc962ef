"""Data that ships with fqgview, installed as fqgview.resources."""
