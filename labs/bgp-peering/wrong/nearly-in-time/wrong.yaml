mistake: north's hold time of 21 s is too long if the line fails just after a message.
fails: silence
edits:
  - replace: "hold: 9s\n      neighbors:\n        alpha"
    with: "hold: 21s\n      neighbors:\n        alpha"
