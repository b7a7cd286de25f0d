"""Rooms: what is stored of them, what may be done in them, and what each person may see."""
