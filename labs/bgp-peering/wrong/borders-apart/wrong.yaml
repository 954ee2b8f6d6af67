mistake: The border routers have no session with each other.
fails: exits
edits:
  - { replace: "        south: { nextHopSelf: true }\n", with: "" }
  - { replace: "        north: { nextHopSelf: true }\n", with: "" }
