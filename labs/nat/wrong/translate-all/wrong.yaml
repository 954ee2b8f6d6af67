mistake: The public LAN is translated too.
fails: public
edits:
  - { replace: "      inside: [192.168.0.0/16]\n", with: "" }
