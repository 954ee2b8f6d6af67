mistake: kiosk's route is refused when kiosk repeats its number.
fails: customer-served
edits:
  - replace: "\"_65011$\""
    with: "\"_65010_65011$\""
