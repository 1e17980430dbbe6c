"""Rules from an example: a scene that someone built from the kit teaches its sockets, weights, borders and props."""
