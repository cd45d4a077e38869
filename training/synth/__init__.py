"""Generates match-3 boards, and screens that only look like them, in endless styles and with known truth."""
