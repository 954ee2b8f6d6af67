title: Run RIP in FRR, decide whom it believes, and tune its metrics and timers
track: networks
prerequisites: [static-routing]
order: 56

variants:
  10.20: { from: 1, to: 99 }
  10.150: { from: 100, to: 250 }
  KEY: [anchor, bollard, capstan]

vary:
  SUBNET: { from: 3, to: 250 }
  OTHER: { from: 11, to: 99 }

files: [hq/etc/frr/*, north/etc/frr/*, south/etc/frr/*, depot/etc/frr/*]

setup: wait converged

stages:
  - name: Turn it on
    checks:
      - id: reach
        title: alice reaches bob, by routes that RIP found
        points: 2
        hint: RIP must run on both ends of a link, and something must tell it of the two LANs. Compare `show ip rip` on each router.
        steps:
          - pingall alice bob
          - hq,south: show route rip
            expect: [{ prefix: 10.20.1.0/24 }, { prefix: 10.20.2.0/24 }]
      - id: internet
        title: Both reach 198.51.100.80, by a default route that RIP brought
        points: 2
        hint: RIP carries a default route only if a router is told to originate one.
        steps:
          - north,south,depot: show route rip
            expect: { prefix: 0.0.0.0/0 }
          - alice,bob: ping -c 1 198.51.100.80
            expect: { received: 1 }
      - id: any-link
        title: All this survives the loss of any one link of the ring
        points: 2
        needs: [reach, internet]
        hint: A router can turn only to a neighbour that it hears. Does `show ip rip status` list them all?
        faults: link *_* down
        steps:
          - wait converged
          - pingall alice bob
          - alice,bob: ping -c 1 198.51.100.80
            expect: { received: 1 }

  - name: Decide whom to believe
    checks:
      - id: quiet
        title: No router speaks RIP to alice, bob or isp
        needs: reach
        hint: A `network` line starts RIP on every interface that it covers. Run tcpdump on the device that heard it.
        steps:
          - alice,bob,isp: timeout 40 tcpdump -n -i eth0 udp port 520 || true
            expect: { output: { not: { contains: ".520" } } }
      - id: deaf
        title: No router believes a route from alice, bob or isp
        points: 2
        needs: reach
        hint: To send nothing on an interface is one thing, and to ignore what arrives there is another.
        steps:
          - alice,bob,isp: echo ripd=yes > /etc/frr/daemons; systemctl start frr
          - alice,bob,isp: vtysh -c "configure terminal" -c "router rip" -c "network eth0" -c "route __OTHER__.__SUBNET__.0.0/16" -c "route 10.20.__SUBNET__.128/25" -c "route 10.20.__SUBNET__.0/24"
          - wait 40s
          - hq,north,depot: show route
            expect: { not: { prefix: __OTHER__.__SUBNET__.0.0/16 } }
          - hq,north,depot: show route
            expect: { not: { prefix: { inside: 10.20.__SUBNET__.0/24 } } }
      - id: partner
        title: RIP brings partner's subnet 10.150.1.0/24, and alice and bob reach 10.150.1.1
        points: 2
        needs: reach
        hint: Both ends must agree on the mode, the key's number and its text. `show ip rip status` counts the bad packets.
        steps:
          - south: show route rip
            expect: { prefix: 10.150.1.0/24 }
          - alice,bob: ping -c 1 10.150.1.1
            expect: { received: 1 }
      - id: their-block
        title: partner is believed about any subnet of its own block, and about nothing else
        points: 2
        needs: partner
        hint: partner adds 10.150.__SUBNET__.64/26, a /32, and some routes that are not its own. Say what is allowed, rather than what is not. An entry of a prefix list matches only the lengths that it names.
        steps:
          - partner: vtysh -c "configure terminal" -c "router rip" -c "route 10.150.__SUBNET__.64/26" -c "route 10.150.__SUBNET__.1/32" -c "route 10.20.1.0/25" -c "route __OTHER__.__SUBNET__.0.0/16" -c "default-information originate"
          - wait converged
          - north: show route rip
            expect: [{ prefix: 10.150.__SUBNET__.64/26 }, { prefix: 10.150.__SUBNET__.1/32 }]
          - south: show route rip
            expect: { not: { prefix: { not: { inside: 10.150.0.0/16 } }, nextHops: { dev: eth2 } } }
      - id: our-block
        title: partner hears only of subnets in 10.20.0.0/16
        needs: [partner, internet]
        hint: Look at `show ip rip` on partner. A filter works in one direction.
        steps:
          - partner: show route rip
            expect: { every: { prefix: { inside: 10.20.0.0/16 } } }

  - name: Choose the paths
    checks:
      - id: avoid-satellite
        title: The satellite carries nothing while the ring offers a way
        points: 3
        needs: any-link
        hint: A tie is not enough, and each direction has a metric of its own. Count the hops of the way round.
        faults: [[], "link *_* down"]
        steps:
          - wait converged
          - hq,depot: show route rip
            expect: { not: { nextHops: { dev: eth3 } } }
      - id: last-resort
        title: The satellite takes over when depot is cut off from the ring
        points: 2
        needs: [avoid-satellite, partner]
        hint: What is the largest metric that RIP can use? Add up the longest way that crosses the satellite.
        steps:
          - link north_depot down
          - link south_depot down
          - wait converged
          - depot: show route rip
            expect: [{ prefix: 0.0.0.0/0 }, { prefix: 10.20.1.0/24 }]
          - pingall alice bob
          - bob: ping -c 1 198.51.100.80
            expect: { received: 1 }
          - bob: ping -c 1 10.150.1.1
            expect: { received: 1 }

  - name: Fail faster
    checks:
      - id: silent
        title: Traffic flows again within 60 s of any link of the ring going silent
        points: 3
        needs: [any-link, partner]
        hint: A router first waits for the old route to time out, and then for a neighbour's next update. Every router has its own timers.
        faults: link *_* set loss=100%
        steps:
          - wait 60s
          - alice,bob: ping -c 1 198.51.100.80
            expect: { received: 1 }
          - alice,bob: ping -c 1 10.150.1.1
            expect: { received: 1 }
          - pingall alice bob
      - id: patient
        title: No router gives up a route during a silence of 15 s
        needs: silent
        hint: The last update may have come a whole interval before the silence began.
        faults: [[], wait 3s, wait 7s]
        steps:
          - link hq_north set loss=100%
          - link south_depot set loss=100%
          - wait 15s
          - hq: show route rip
            expect: { prefix: 10.20.1.0/24, nextHops: { dev: eth0 } }
          - north: show route rip
            expect: { prefix: 0.0.0.0/0, nextHops: { dev: eth0 } }
          - south: show route rip
            expect: { prefix: 10.20.2.0/24, nextHops: { dev: eth1 } }
          - depot: show route rip
            expect: { prefix: 10.150.1.0/24, nextHops: { dev: eth1 } }

  - name: Questions
    checks:
      - id: metric
        title: What is depot's RIP metric for 10.150.1.0/24?
        needs: partner
        hint: In FRR, a router's own subnet already has a metric.
        steps: "depot: show rip"
        answer: { where: { prefix: 10.150.1.0/24 }, take: metric }
      - id: detour
        title: north_depot and south_depot are both down. What is north's RIP metric for 10.20.2.0/24?
        needs: last-resort
        hint: Follow the route from depot, and see what each router adds to it.
        steps: [link north_depot down, link south_depot down, wait converged, "north: show rip"]
        answer: { where: { prefix: 10.20.2.0/24 }, take: metric }
