mistake: A plain stub area still hears of every subnet in the other areas.
fails: totally-stubby
edits:
  - { replace: totally-stubby, with: stub }
