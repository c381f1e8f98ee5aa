"""Import Table, Classify Table and Export Points."""
