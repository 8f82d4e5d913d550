"""The few things that every layer needs: errors, progress, plurals and software versions."""
