mistake: spare hears no route, so nothing arrives through it.
fails: [no-transit, inbound]
edits:
  - replace: "- { set: { community: [\"64502:40\"] } }"
    with: "- { action: reject }"
