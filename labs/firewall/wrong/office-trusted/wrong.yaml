mistake: fw accepts from the office all that is not TCP.
fails: [login]
edits:
  - file: fw.startup
    replace: -i eth1 -p icmp --icmp-type echo-request
    with: -i eth1 ! -p tcp
