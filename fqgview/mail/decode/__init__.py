"""Turns the bytes of one message into its headers, text and attachments."""
