mistake: The highest member is named without asking whether it is there.
fails: [start]
