title: Serve distant LANs by DHCP relay, with a spare server and leases of the right length
track: networks
prerequisites: [static-routing]
order: 40

variants:
  10.0: { from: 1, to: 250 }

keys:
  - routers east,west services dhcpRelay
  - routers core routes
  - hosts dhcp1,dhcp2 services dhcp

# There is room for five guests. The sixth comes later.
setup: node guest6 crash

stages:
  - name: Leases
    setup: [node dhcp2 crash, wait converged]
    checks:
      - id: staff
        title: Staff get their addresses from dhcp1
        points: 2
        hint: The server cannot hear a broadcast on another LAN. Which router can? Keep to the range that the task gives.
        steps:
          - alice: show dhcp
            expect: { clients: [{ state: BOUND, server: 10.0.9.67 }] }
          - dhcp1: show dhcp
            expect: { pools: [{ lan: staff, range: 10.0.1.100-10.0.1.149 }] }
      - id: guests
        title: Five guests get an address each
        points: 3
        hint: They need a relay and a pool. The server answers to `giaddr`, so follow the way back too.
        steps:
          - guest1,guest2,guest3,guest4,guest5: show dhcp
            expect: { clients: [{ state: BOUND }] }
      - id: intranet
        title: Staff and guests fetch http://intranet/
        points: 2
        needs: [staff, guests]
        hint: A lease must say whom to ask for names, and which domain to add to a name that has no dot.
        steps:
          - alice,guest1: curl http://intranet/
            expect: { status: 200 }

  - name: A second server
    checks:
      - id: spare
        title: With dhcp1 down, dhcp2 serves the staff from a range of its own, and no guests
        points: 3
        needs: staff
        hint: A relay sends each message to all of its servers. The spare must hand out the same options.
        steps:
          - node dhcp1 crash
          - wait converged
          - alice: show dhcp
            expect: { clients: [{ state: BOUND, server: 10.0.9.68 }] }
          - dhcp2: show dhcp
            expect: { pools: { length: 1, lan: staff, range: 10.0.1.150-10.0.1.199 } }
          - alice: curl http://intranet/
            expect: { status: 200 }
      - id: printer
        title: The printer is 10.0.1.9, whichever server is down
        points: 2
        needs: staff
        hint: A client takes the first offer that comes, and each server knows only its own reservations.
        faults: node dhcp* crash
        steps:
          - wait converged
          - printer: show dhcp
            expect: { clients: [{ address: 10.0.1.9/24 }] }

  - name: Lease times
    setup: wait converged
    checks:
      - id: turnover
        title: A sixth guest gets the address of one that left within 15 minutes, on leases of at least 5
        points: 2
        needs: guests
        hint: The address is free when its lease ends. By then the newcomer asks only about once a minute, and it may have asked just before.
        steps:
          # With a longer lease, it is luck whether the newcomer asks in time.
          - guest1: dhcp renew
            expect: { expiresIn: ">= 295 <= 840" }
          - node guest1 crash
          - node guest6 restart
          - wait 15m
          - guest6: show dhcp
            expect: { clients: [{ state: BOUND }] }
        explain: "dhcp1: show dhcp leases"
      - id: outage
        title: Staff work through 8 hours without a server, whenever those start, on leases of at most 2 days
        points: 3
        needs: spare
        explain: "alice: show log dhcp"
        hint: How much of a lease is left just before the client would renew it? Each server has its own lease time.
        faults: node dhcp* crash
        steps:
          - link guests down
          - node alice wipe
          - node alice restart
          - wait converged
          - alice: show dhcp
            expect: { clients: [{ expiresIn: "<= 172800" }] }
          # Outages that start just before a lease that is too short would be renewed.
          - alice: dhcp renew
          - after 3h55m link servers down
          - wait 8h
          - alice: ping -c 1 east
            expect: { received: 1 }
          - link servers up
          - alice: dhcp renew
          - after 5h55m link servers down
          - wait 8h
          - alice: ping -c 1 east
            expect: { received: 1 }
          - link servers up
          # The worst moment leaves half of a lease, so a whole one must outlast two outages.
          - alice: dhcp renew
          - link servers down
          - wait 15h59m
          - alice: ping -c 1 east
            expect: { received: 1 }

  - name: Questions
    setup: wait converged
    checks:
      - id: circuit
        title: What circuit ID (option 82) has dhcp1 recorded with guest1's lease?
        needs: guests
        hint: The relay adds it, and `show dhcp leases` lists it.
        steps: "dhcp1: show dhcp leases"
        answer: { where: { host: guest1 }, take: circuit }
      - id: state
        title: In which state is guest1's client, an hour after dhcp1 has crashed?
        needs: turnover
        hint: Try it, with `node dhcp1 crash` and `wait 1h`.
        steps: [node dhcp1 crash, wait 1h, "guest1: show dhcp"]
        answer: { take: clients.state }
