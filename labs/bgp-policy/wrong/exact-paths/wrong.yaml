mistake: prime is sent only paths of one AS, so a customer that prepends is cut off.
fails: by-origin
edits:
  - replace: "localPref: 80, community: [\"65000:1\"] } }]\n          export: [{ match: { community: \"65000:1\" }, action: reject }]"
    with: "localPref: 80, community: [\"65000:1\"] } }]\n          export: [{ match: { asPath: \"^(65001|65002)?$\" } }, { action: reject }]"
