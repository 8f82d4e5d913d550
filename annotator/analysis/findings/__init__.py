"""What a study found: shares, ratios of laws and topics."""
