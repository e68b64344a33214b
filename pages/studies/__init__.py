"""The Studies page, and the page of one study."""
