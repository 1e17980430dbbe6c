"""Ground kits: tiles that lie side by side, and what lies or stands on them."""
