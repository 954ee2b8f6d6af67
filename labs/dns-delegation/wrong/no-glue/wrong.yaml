mistake: The lab's server can only be found by asking the lab's server.
fails: lab
edits:
  - { file: example.com.zone, replace: "ns.lab      A       203.0.113.53\n", with: "" }
