"""The dashboard on a user's own model. `launch` runs in their process, and the rest in another."""
