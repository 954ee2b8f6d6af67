mistake: lb2 hands everything to the strongest server, and checks nothing.
fails: [same-shares]
edits:
  - file: lb2.startup
    replace: "bash /root/watch.sh &"
    with: "iptables -t nat -A pool -p tcp -j DNAT --to-destination 10.4.0.__BIG_HOST__:__PORT__"
