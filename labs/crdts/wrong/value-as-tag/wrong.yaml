mistake: The register names each assign by its value, so a value that was replaced never comes back.
fails: [register]
edits:
  - file: replica.js
    replace: "register.insert(value);"
    with: "register.state.inserted[value] = value;"
