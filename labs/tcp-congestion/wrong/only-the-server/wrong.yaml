mistake: Only carol's packets for server take the copper. All her others still cross the radio.
fails: farm-delay
edits:
  - replace: "{ default: 10.9.2.2 }"
    with: "{ default: 10.9.1.2, 10.0.4.0/24: 10.9.2.2 }"
