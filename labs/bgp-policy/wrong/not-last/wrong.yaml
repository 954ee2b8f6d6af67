mistake: The last resort still beats spare.
fails: last-resort
edits:
  - { replace: '"65000:40" }, set: { localPref: 40 }', with: '"65000:40" }, set: { localPref: 70 }' }
