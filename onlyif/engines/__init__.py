"""The reading skills that nodes ask for, behind one protocol."""
