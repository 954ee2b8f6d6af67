title: Write a router, with ARP, longest prefixes and ICMP
track: networks
prerequisites: [arp, static-routing]
order: 35

files: [router.ts, lib/*.ts]

vary:
  A: { from: 2, to: 120 }
  B: { from: 2, to: 254 }
  NET: { from: 129, to: 171 }
  GATE: { from: 2, to: 14 }
  HOPS:
    - { TTL: 2, LESS: 1 }
    - { TTL: 17, LESS: 16 }
    - { TTL: 128, LESS: 127 }
    - { TTL: 255, LESS: 254 }

topology: bench.yaml

stages:
  - name: ARP
    checks:
      - id: arp
        title: A request for a port's address gets one reply, on that port
        points: 2
        hint: In the reply the router is the sender, and the asker is the target. Each port has a MAC address of its own.
        steps:
          - tester: call ask p1 10.1.0.__A__ 10.1.0.1
            expect: { value: { replies: { length: 1, every: { port: p1, target: 10.1.0.__A__, fault: none } } } }
          - tester: call ask p2 172.16.6.__B__ 172.16.4.1
            expect: { value: { replies: { length: 1, every: { port: p2, target: 172.16.6.__B__, fault: none } } } }
      - id: arp-others
        title: A request for any other address gets no reply
        needs: arp
        hint: A router that answers for others draws their traffic. The addresses of its other ports are not on this link.
        steps:
          - tester: call ask p1 10.1.0.__A__ 10.1.0.200
            expect: &nothing { value: { packets: [], replies: [], asked: [] } }
          - tester: call ask p1 10.1.0.__A__ 172.16.4.1
            expect: *nothing

  - name: Forward
    checks:
      - id: forward
        title: A packet for a neighbour reaches it, with its TTL one lower and nothing else changed
        points: 3
        needs: arp
        hint: The frame is new, and the packet is the old one. The first packet must wait for ARP's answer. A header may be longer than 20 bytes.
        steps:
          - tester: call send p1 10.1.0.__A__ 172.16.7.__B__ {"ttl":__TTL__}
            expect:
              value:
                packets: { length: 1, every: { fault: none, kind: forwarded, port: p2, nextHop: 172.16.7.__B__, ttl: __LESS__ } }
          - tester: call send p2 172.16.7.__B__ 192.168.9.__GATE__ {"options":true}
            expect:
              value:
                packets: { length: 1, every: { fault: none, kind: forwarded, port: p3, nextHop: 192.168.9.__GATE__, ttl: 63 } }
      - id: longest
        title: The route with the longest prefix gives the next hop
        points: 4
        needs: forward
        hint: The order of the routes means nothing, and the ports' subnets compete with them. Try your matching on /0, on /32 and on addresses above 128.0.0.0.
        setup:
          - >-
            r: set services program settings routes {__NET__.64.0.0/10: 172.16.4.10, 0.0.0.0/0: 10.1.0.254,
            __NET__.80.__B__.7/32: 10.1.0.32, __NET__.0.0.0/8: 192.168.9.__GATE__, __NET__.80.0.0/13: 172.16.4.13,
            172.16.6.0/25: 10.1.0.25, 192.168.0.0/16: 172.16.4.16}
        steps:
          - tester: call send p1 10.1.0.__A__ __NET__.128.0.__B__
            expect: { value: { packets: { length: 1, every: { fault: none, nextHop: 192.168.9.__GATE__, port: p3 } } } }
          - tester: call send p1 10.1.0.__A__ __NET__.88.0.__B__
            expect: { value: { packets: { length: 1, every: { nextHop: 172.16.4.10, port: p2 } } } }
          - tester: call send p1 10.1.0.__A__ __NET__.80.__B__.6
            expect: { value: { packets: { length: 1, every: { nextHop: 172.16.4.13, port: p2 } } } }
          - tester: call send p3 192.168.9.__GATE__ __NET__.80.__B__.7
            expect: { value: { packets: { length: 1, every: { nextHop: 10.1.0.32, port: p1 } } } }
          - tester: call send p3 192.168.9.__GATE__ 203.0.113.__B__
            expect: { value: { packets: { length: 1, every: { nextHop: 10.1.0.254, port: p1 } } } }
          - tester: call send p3 192.168.9.__GATE__ 172.16.6.__A__
            expect: { value: { packets: { length: 1, every: { nextHop: 10.1.0.25, port: p1 } } } }
          - tester: call send p1 10.1.0.__A__ 192.168.9.__GATE__
            expect: { value: { packets: { length: 1, every: { nextHop: 192.168.9.__GATE__, port: p3 } } } }
      - id: discard
        title: A damaged header, and a frame for another station, bring nothing out
        points: 2
        needs: forward
        hint: A new checksum would hide the damage, and even the destination may be wrong. Your port also hears frames that a switch floods to everyone.
        steps:
          - tester: call send p1 10.1.0.__A__ 172.16.7.__B__ {"badChecksum":true}
            expect: *nothing
          - tester: call send p1 10.1.0.__A__ 10.1.0.1 {"badChecksum":true,"kind":"ping"}
            expect: *nothing
          - tester: call send p1 10.1.0.__A__ 172.16.7.__B__ {"mac":"02:aa:00:00:00:02"}
            expect: *nothing

  - name: Resolve
    checks:
      - id: queue
        title: Packets wait for one ARP request a second, and then leave in order
        points: 3
        needs: forward
        hint: A request or its answer may be lost. Keep the packets by next hop, so that a silent neighbour holds up nobody else.
        steps:
          - "tester: call silence 192.168.9.2"
          - tester: call send p1 10.1.0.__A__ 198.51.100.__B__ {"count":2}
            expect: &asks-once { value: { asked: { length: 1, every: 192.168.9.2 on p3 }, packets: [] } }
          - tester: call send p1 10.1.0.__A__ 198.51.100.1
            expect: *nothing
          - tester: call send p1 10.1.0.__A__ 172.16.7.__B__
            expect: { value: { packets: { length: 1, every: { port: p2 } } } }
          - "tester: call wake 192.168.9.2"
          - tester: call listen 3500
            expect: { value: { asked: { length: 1 }, packets: { length: 3, every: { nextHop: 192.168.9.2, ttl: 63 } }, order: 1 2 3 } }
      - id: cache
        title: An answer is used for 60 s, and no longer
        points: 2
        needs: forward
        hint: Here a neighbour gets a new MAC address. Using an entry does not show that it is still true. Each entry has an age of its own.
        steps:
          - "tester: call send p1 10.1.0.__A__ 172.16.7.__B__"
          - wait 55s
          - tester: call send p1 10.1.0.__A__ 172.16.7.__B__
            expect: { value: { asked: [], packets: { length: 1 } } }
          - "tester: call send p1 10.1.0.__A__ 192.168.9.__GATE__"
          - "tester: call replace 172.16.7.__B__"
          - wait 7s
          - tester: call send p1 10.1.0.__A__ 192.168.9.__GATE__
            expect: { value: { asked: [], packets: { length: 1 } } }
          - tester: call send p1 10.1.0.__A__ 172.16.7.__B__
            expect: { value: { packets: { length: 1, every: { nextHop: 172.16.7.__B__ } } } }

  - name: ICMP
    checks:
      - id: echo
        title: A ping to any of the router's addresses is answered from that address
        points: 2
        needs: forward
        hint: A packet that has arrived is not forwarded, so its TTL does not matter. The reply takes the route to the asker.
        steps:
          - tester: call send p1 10.1.0.__A__ 10.1.0.1 {"kind":"ping"}
            expect: { value: { packets: { length: 1, every: { kind: echo reply, fault: none, source: 10.1.0.1, nextHop: 10.1.0.__A__ } } } }
          - tester: call send p1 198.51.100.__B__ 172.16.4.1 {"kind":"ping","ttl":1}
            expect:
              value:
                packets:
                  length: 1
                  every: { kind: echo reply, fault: none, source: 172.16.4.1, destination: 198.51.100.__B__, nextHop: 192.168.9.2 }
      - id: ttl
        title: A packet whose TTL runs out is answered with time exceeded
        points: 3
        needs: forward
        hint: No packet leaves with a TTL of 0. The way back to the sender need not be the way by which its packet came.
        steps:
          - tester: call send p1 10.1.0.__A__ 172.16.7.__B__ {"ttl":1,"kind":"ping"}
            expect: { value: { packets: { length: 1, every: { kind: time exceeded, fault: none, source: 10.1.0.1, nextHop: 10.1.0.__A__ } } } }
          - tester: call send p1 198.51.100.__A__ 172.16.7.__B__ {"ttl":0,"options":true}
            expect:
              value:
                packets:
                  length: 1
                  every: { kind: time exceeded, fault: none, destination: 198.51.100.__A__, nextHop: 192.168.9.2, source: 192.168.9.1 }
      - id: unreachable
        title: A missing route, and UDP to the router, each get their own error
        points: 2
        needs: forward
        hint: The two errors differ in their code. An error that has no route itself is simply not sent.
        steps:
          - tester: call send p2 172.16.7.__B__ __NET__.1.2.3
            expect: { value: { packets: { length: 1, every: { kind: network unreachable, fault: none, nextHop: 172.16.7.__B__ } } } }
          - tester: call send p2 172.16.7.__B__ 172.16.4.1
            expect: { value: { packets: { length: 1, every: { kind: port unreachable, fault: none, nextHop: 172.16.7.__B__ } } } }
          - tester: call send p2 __NET__.3.2.1 __NET__.1.2.3
            expect: *nothing
      - id: gives-up
        title: After three unanswered requests each waiting packet gets host unreachable, and a later packet tries anew
        points: 2
        needs: queue
        hint: Give the third request its second too. Then leave nothing behind of that attempt.
        steps:
          - "tester: call silence 192.168.9.2"
          - tester: call send p1 10.1.0.__A__ 198.51.100.__B__ {"count":2}
            expect: *asks-once
          - tester: call listen 2700
            expect: { value: { asked: { length: 2 }, packets: [] } }
          - tester: call listen 1500
            expect:
              value:
                asked: { not: [192.168.9.2 on p3] }
                packets: { length: 2, every: { kind: host unreachable, fault: none, nextHop: 10.1.0.__A__ } }
                order: 1 2
          - "tester: call wake 192.168.9.2"
          - tester: call send p1 10.1.0.__A__ 198.51.100.__B__
            expect: { value: { packets: { length: 1, every: { kind: forwarded } } } }
      - id: restraint
        title: No error is sent about an error, or about a later fragment
        points: 2
        needs: [ttl, unreachable]
        hint: Such packets are forwarded like any others. They only go unreported, however they fail. An error for the router itself gets no answer.
        steps:
          - tester: call send p1 10.1.0.__A__ 172.16.7.__B__ {"kind":"error","ttl":1,"count":8}
            expect: *nothing
          - tester: call send p1 10.1.0.__A__ __NET__.1.2.3 {"kind":"error"}
            expect: *nothing
          - tester: call send p1 10.1.0.__A__ 172.16.7.__B__ {"laterFragment":true,"ttl":1}
            expect: *nothing
          - tester: call send p1 10.1.0.__A__ 172.16.7.__B__ {"kind":"error"}
            expect: { value: { packets: { length: 1, every: { kind: forwarded } } } }
          - tester: call send p1 10.1.0.__A__ 10.1.0.1 {"kind":"error"}
            expect: *nothing
          - "tester: call silence 192.168.9.2"
          - tester: call send p1 10.1.0.__A__ 198.51.100.__B__ {"kind":"error"}
          - tester: call send p1 10.1.0.__A__ 198.51.100.__B__ {"laterFragment":true}
          - tester: call listen 4500
            expect: { value: { packets: [] } }

  - name: Two routers
    checks:
      - id: hosts
        title: Real hosts can ping and traceroute through two of your routers
        points: 2
        needs: [longest, ttl]
        topology: network.yaml
        hint: The ports here have other names and addresses than on the bench. The large ping travels in fragments.
        steps:
          - alice: ping -c 2 -s 3000 bob
            expect: { received: 2 }
          - alice: traceroute bob
            expect: { reached: true, nodes: { length: 3 }, hops: [10.0.1.1, 10.0.0.2] }
