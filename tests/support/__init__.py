"""What tests share: a real server, a real browser, and the steps that people take in them."""
