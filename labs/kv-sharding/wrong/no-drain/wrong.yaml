mistake: The mode changes under the puts that are queued.
fails: modes
edits:
  - { file: coordinator.ts, replace: "await Promise.all([...lines.values()].map((line) => line.everything));", with: "" }
