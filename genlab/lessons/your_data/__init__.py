"""The parts of the page that studies a table. `pages/your_data.py` lays them out."""
