mistake: The leased line is made dearer, but it is still the way back to the camera.
fails: library
edits:
  - { replace: "cost: 30", with: "cost: 15" }
