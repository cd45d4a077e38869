"""Fits the board reader's two networks on generated screens. See docs/training.md."""
