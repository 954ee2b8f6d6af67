mistake: kiosk may announce parts that are longer than the registry allows.
fails: customer-served
edits:
  - replace: "[100.65.0.0/24], asPath"
    with: "[100.65.0.0/24 le 32], asPath"
