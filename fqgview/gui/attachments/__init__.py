"""Pictures in the text, and previewing and opening attachments."""
