# Names have their final dot, the round trip is not rounded, and the order is another.
sent-twice: __RESENT__
acknowledged: __ACK__
segment-size: __MSS__
body: __BYTES__
password: "__WORD____PIN__"
missing: "/news/__MISSING__.png"
connections: __CONNECTIONS__
closed-port: __CLOSED__
public-address: 203.0.113.__PUBLIC__
round-trip: __RTT__.305
ttl: __TTL_HUNDREDS__00
authority: 192.0.2.__NS__
alias: Edge__EDGE__.example.net.
