"""From a staff list, as it was exported, to each person's facts. `staff_list.py` is the way in."""
