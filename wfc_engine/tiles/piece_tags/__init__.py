"""The tags that say what a piece is for, which levels and dressing read. They play no part in the rules."""
