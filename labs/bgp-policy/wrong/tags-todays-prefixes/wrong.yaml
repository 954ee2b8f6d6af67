mistake: Only today's prefixes ask spare for a low preference, so a customer's new one draws traffic.
fails: inbound
edits:
  - replace: "- { set: { community: [\"64502:40\"] } }"
    with: "- { match: { prefix: [10.0.0.0/16, 10.1.0.0/16, 10.2.0.0/16] }, set: { community: [\"64502:40\"] } }"
