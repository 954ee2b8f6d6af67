mistake: Each node sends all that it has, as bitmaps, since the workload's values lie close together.
fails: small
