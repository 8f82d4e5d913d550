"""What all charts share: colours, axes, and saving them as images."""
