mistake: Each node sends all that it has, as ranges, since the workload counts from 0.
fails: [small]
