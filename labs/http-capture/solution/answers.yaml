alias: edge__EDGE__.example.net
authority: 192.0.2.__NS__
# To within the tolerance: the visit and the pause take about 99 s.
ttl: __TTL_HUNDREDS__00
round-trip: __RTT__
public-address: 203.0.113.__PUBLIC__
closed-port: __CLOSED__
connections: __CONNECTIONS__
missing: /news/__MISSING__.png
password: __WORD____PIN__
body: __BYTES__
segment-size: __MSS__
acknowledged: __ACK__
sent-twice: __RESENT__
