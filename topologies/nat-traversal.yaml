# UDP hole punching through several kinds of NAT. Peers learn each other's outside endpoint from a rendezvous server, and then both
# send to it at once. Whether that works depends on how their NATs map and filter.
name: nat-traversal

routers:
  isp:
  home:
    nat:
      outside: internet
      type: port-restricted
      forward:
        - { protocol: [tcp, udp], port: 5201, to: alice }
    routes: { 0.0.0.0/0: 203.0.113.1 }
  cafe:
    nat: { outside: internet, type: port-restricted }
    routes: { 0.0.0.0/0: 203.0.113.1 }
  office:
    nat: { outside: internet, type: symmetric }
    routes: { 0.0.0.0/0: 203.0.113.1 }
    firewall:
      rules:
        - in: desks

hosts:
  alice: { services: { iperf: {} } }
  amy:
  bob:
  carol:
  broker: { services: { rendezvous: {} } }

lans:
  internet:
    subnet: 203.0.113.0/24
    delay: 10ms
    members: { isp: 203.0.113.1, home: 203.0.113.10, cafe: 203.0.113.20, office: 203.0.113.30 }
  hosting:
    subnet: 198.51.100.0/24
    members: { isp: 198.51.100.1, broker: 198.51.100.10 }
  house:
    subnet: 192.168.1.0/24
    members: { home: 192.168.1.1, alice: 192.168.1.10, amy: 192.168.1.11 }
  tables:
    subnet: 192.168.2.0/24
    members: { cafe: 192.168.2.1, bob: 192.168.2.10 }
  desks:
    subnet: 10.0.3.0/24
    members: { office: 10.0.3.1, carol: 10.0.3.10 }

script:
  - say: Going out needs nothing special, and ICMP errors find their way back in.
    view: map addresses
  - alice: traceroute broker
    expect: { hops: [192.168.1.1, 203.0.113.1, 198.51.100.10], reached: true }

  - say: Coming in takes a forwarded port.
    view: console
  - bob: ping -c 1 alice
    expect: { received: 0 }
  - bob: iperf -n 100kB home
    expect: { receivedBytes: 100000 }

  - say: A cone NAT shows every peer the same port, so the one that the broker saw is the one to knock at.
    view: messages udp
  - alice: punch broker chess &
  - bob: punch broker chess
    expect: { connected: true, via: { contains: '203.0.113.10:' } }
  - wait jobs

  - say: alice's NAT has used one mapping for both the broker and bob.
    view: console
  - home: show nat
    expect: { mappings: [{ protocol: udp, kind: dynamic, connections: 2 }] }

  - say: Two behind one NAT meet at its outside address, where their packets turn round.
    view: messages udp
  - alice: punch broker cards &
  - amy: punch broker cards
    expect: { connected: true, via: { contains: '203.0.113.10:' } }
  - wait jobs

  - say: A symmetric NAT takes a new port for each peer. Bob knocks at the old one, and drops what the new one sends.
    view: messages udp
  - bob: punch broker go &
  - carol: punch broker go
    expect: { connected: false, peer: { contains: '203.0.113.20:' } }
  - wait jobs

  - say: If Bob's NAT checks only the sender's address, Carol's knock gets in, and he answers to her new port.
    view: messages udp
  - cafe: set nat type restricted
  - bob: punch broker rematch &
  - carol: punch broker rematch
    expect: { connected: true }
  - wait jobs
