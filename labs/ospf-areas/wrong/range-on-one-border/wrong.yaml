mistake: east still advertises each subnet, and the longer prefixes draw all traffic to it.
fails: range
edits:
  - { replace: ", ranges: [10.1.0.0/22] }, 2:", with: " }, 2:" }
