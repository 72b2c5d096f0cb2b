"""What to do first, and when. `day` joins the parts: `duties`, their `consequence`, and a `schedule` in `free_time`."""
