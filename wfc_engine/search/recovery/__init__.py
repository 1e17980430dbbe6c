"""What happens after a contradiction."""
