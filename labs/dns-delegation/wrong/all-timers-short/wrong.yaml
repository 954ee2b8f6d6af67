mistake: Every timer of the SOA is cut to 10 minutes, so ns2's copy expires soon after ns1 fails.
fails: failover
edits:
  - file: example.com.zone
    replace: "1h       10m    2w      10m"
    with: "5m       5m     10m     10m"
