title: Share a gateway between two routers with keepalived, and survive the loss of either
track: networks
prerequisites: [arp, static-routing]
order: 54

variants:
  10.50: { from: 1, to: 250 }
  HEX: [33, 47, 58, 65]
  PROVIDER: [1, 3, 20, 50]

files: [r1/etc/keepalived/*, r2/etc/keepalived/*]

setup: wait 10s

stages:
  - name: Share the addresses
    checks:
      - id: one-master
        title: Each of the two gateway addresses has one master and one backup
        points: 2
        hint: Exactly two masters should be heard in the office. Routers that disagree on the ID or the version ignore each other, so compare `show vrrp` on both.
        steps:
          - r1,r2: show vrrp
            expect: [{ address: 10.50.1.1 }, { address: 10.50.1.2 }]
          - alice: timeout 5 tcpdump -n -i eth0 vrrp 2> /dev/null | grep -o "10[.0-9]* > .* vrid [0-9]*" | sort -u | wc -l
            expect: { output: "2\n" }
          - alice: ping -c 1 10.50.1.1
            expect: { received: 1 }
          - bob: ping -c 1 10.50.1.2
            expect: { received: 1 }
      - id: internet
        title: alice and bob reach 198.51.100.80, and isp keeps its own virtual address
        points: 2
        needs: one-master
        hint: The replies need a virtual address too. Listen with tcpdump on the outside LAN, to see who else speaks VRRP there.
        steps:
          - alice,bob: ping -c 1 -W 0.2 198.51.100.80
            expect: { received: 1 }
          - isp: show vrrp
            expect: { state: master }
      - id: share
        title: alice's packets leave by r1, and bob's by r2
        points: 2
        needs: internet
        hint: Each virtual router holds an election of its own.
        steps:
          - alice: why 198.51.100.80
            expect: { path: alice r1 isp }
          - bob: why 198.51.100.80
            expect: { path: bob r2 isp }

  - name: Survive
    checks:
      - id: crash
        title: Traffic flows again within 5 s of the crash of either router
        points: 3
        needs: internet
        hint: The router that is left must take over all three addresses. Look at its `show vrrp`.
        faults: node r* crash
        steps:
          - wait 5s
          - alice,bob: ping -c 1 -W 0.2 198.51.100.80
            expect: { received: 1 }
      - id: uplink
        title: So it does when either router loses its port to the outside
        points: 2
        needs: crash
        hint: That router still sends advertisements in the office. What would make it step down?
        faults: ["r1: ip link set eth1 down", "r2: ip link set eth1 down"]
        steps:
          - wait 5s
          - alice,bob: ping -c 1 -W 0.2 198.51.100.80
            expect: { received: 1 }
      - id: downlink
        title: So it does when either router loses its port to the office
        points: 2
        needs: crash
        hint: Follow the reply. To which router does isp hand it?
        faults: ["r1: ip link set eth0 down", "r2: ip link set eth0 down"]
        steps:
          - wait 5s
          - alice,bob: ping -c 1 -W 0.2 198.51.100.80
            expect: { received: 1 }
      - id: till
        title: The till reaches 198.51.100.80, also after the crash of either router
        points: 2
        needs: crash
        hint: Compare the till's `ip neigh` with the column MAC of `show vrrp`. A MAC address is written in hexadecimal.
        faults: [[], "node r* crash"]
        steps:
          - wait 5s
          - till: ping -c 1 -W 0.2 198.51.100.80
            expect: { received: 1 }

  - name: Tune it
    checks:
      - id: quick
        title: Traffic flows again within 2 s of a crash
        points: 2
        needs: crash
        hint: A backup waits for a little over three intervals. Which version can count in less than a second? It goes by the interval of whichever router is the master.
        # A router may crash at any moment between two advertisements.
        faults:
          - node r* crash
          - [wait 130ms, node r1 crash]
          - [wait 270ms, node r2 crash]
          - [wait 410ms, node r1 crash]
          # The other router then has the outside address.
          - [node r1 crash, wait 5s, node r1 restart, wait 10s, node r2 crash]
          - [node r2 crash, wait 5s, node r2 restart, wait 10s, node r1 crash]
        steps:
          - wait 2s
          - alice,bob: ping -c 1 -W 0.2 198.51.100.80
            expect: { received: 1 }
      - id: calm
        title: Half a second of silence in the office makes no backup take over
        needs: [quick, share]
        hint: The last advertisement may have come a whole interval before the silence began.
        faults: [[], wait 70ms, wait 140ms]
        steps:
          - link office set loss=100%
          - wait 500ms
          - r2: show vrrp
            expect: { address: 10.50.1.1, state: backup }
          - r1: show vrrp
            expect: { address: 10.50.1.2, state: backup }
      - id: return
        title: A router that comes back takes its share of the office again
        needs: [share, crash]
        hint: May a backup of a higher priority displace the master?
        faults: [[node r1 crash, wait 5s, node r1 restart], [node r2 crash, wait 5s, node r2 restart]]
        steps:
          - wait 10s
          - alice: why 198.51.100.80
            expect: { reached: true, path: alice r1 isp }
          - bob: why 198.51.100.80
            expect: { reached: true, path: bob r2 isp }
      - id: stay
        title: The outside address stays where it is when a router comes back
        points: 2
        needs: crash
        hint: One keyword asks for this, and keepalived obeys it only in one of the starting states.
        steps:
          - node r1 crash
          - wait 5s
          - node r1 restart
          - wait 10s
          - r1: show vrrp
            expect: { address: 203.0.113.10, state: backup }
          - node r2 crash
          - wait 5s
          - node r2 restart
          - wait 10s
          - r2: show vrrp
            expect: { address: 203.0.113.10, state: backup }

  - name: Questions
    checks:
      - id: group
        title: To which IP address does a master send its advertisements?
        needs: one-master
        hint: Listen with tcpdump on any device.
        steps:
          - isp: timeout 3 tcpdump -n -i eth0 vrrp and src 203.0.113.2 2> /dev/null | awk '{ print $5 }' | tr -d ":" | sort -u
        answer: { take: output }
      - id: speakers
        title: r1 loses its port to the outside. From which source address do the advertisements for 10.50.1.1 then come?
        needs: uplink
        hint: An advertisement names the virtual address, but is it sent from it?
        steps: ["r1: ip link set eth1 down", wait 5s, "r2: show vrrp"]
        answer: { where: { address: 10.50.1.1 }, take: master }
      - id: reply
        title: Nothing has failed, and bob pings 198.51.100.80. Which nodes does the reply visit, from first to last?
        needs: share
        hint: isp knows nothing of bob's gateway.
        steps: "isp: why 10.50.1.12"
        answer: { take: path }
