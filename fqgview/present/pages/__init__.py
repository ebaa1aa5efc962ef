"""What the window shows, as rows of plain text. Nothing here is markup, so mail cannot become any."""
