"""What a lesson is declared with: its views, panels and scenarios, and the usual controls."""
