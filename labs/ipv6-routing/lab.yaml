title: Route IPv6 with OSPFv3, two uplinks and a tunnel through IPv4
track: networks
prerequisites: [ipv6-addressing, ospf-basics]
order: 76

variants:
  # X, Y and Z are the three digits that name the site's block.
  X: [a, b, c]
  Y: [1, 4, 7]
  Z: [0, d, e]
  100.64: { from: 65, to: 127 }
  MTU: [1400, 1440, 1372]

vary:
  UNUSED: { from: 10, to: 9999 }

files: [north.startup, north/*, south.startup, south/*, west.startup, west/*, east.startup, east/*, branch.startup, branch/*]

setup: [wait 5s, wait converged]

stages:
  - name: OSPFv3
    checks:
      - id: reach
        title: alice reaches bob, by routes that OSPF found
        points: 2
        hint: Does `show ipv6 ospf6 neighbor` list anyone? A router ID is 32 bits long, and most of these routers have no IPv4 address to take one from.
        steps:
          - pingall -6 alice bob
          - north,south: show route ospf
            expect: [{ prefix: "2001:db8:__X____Y____Z__:1::/64" }, { prefix: "2001:db8:__X____Y____Z__:2::/64" }]
      - id: loopbacks
        title: alice reaches the loopback of each of the four routers
        needs: reach
        hint: OSPF advertises only the prefixes of the interfaces that it has been given.
        steps:
          - alice: ping -c 1 2001:db8:__X____Y____Z__::1
            expect: { received: 1 }
          - alice: ping -c 1 2001:db8:__X____Y____Z__::2
            expect: { received: 1 }
          - alice: ping -c 1 2001:db8:__X____Y____Z__::3
            expect: { received: 1 }
          - alice: ping -c 1 2001:db8:__X____Y____Z__::4
            expect: { received: 1 }
      - id: any-link
        title: alice reaches bob after the loss of any one link of the square
        points: 2
        needs: reach
        hint: Each router of the square should have two neighbours in it.
        faults: link *_* down
        steps: [wait converged, pingall -6 alice bob]
      - id: quiet
        title: No router speaks OSPF to a host or to isp
        needs: reach
        hint: An interface can have its prefix advertised and still send no Hellos.
        steps:
          - alice,bob,carol,isp: timeout 12 tcpdump -n -i eth0 2> /dev/null | grep "> ff02::5" | head -1
            expect: { output: "" }
          - isp: timeout 12 tcpdump -n -i eth1 2> /dev/null | grep "> ff02::5" | head -1
            expect: { output: "" }

  - name: Two uplinks
    checks:
      - id: internet
        title: alice and bob reach 2001:db8:ffff::80, by a default route that OSPF brought
        points: 2
        needs: reach
        hint: A router advertises a default route only if it is told to, and has one itself. A link-local next hop needs its interface.
        steps:
          - alice,bob: ping -c 1 2001:db8:ffff::80
            expect: { received: 1 }
          - west,east: show route ospf
            expect: { prefix: "::/0" }
      - id: main-first
        title: Their packets leave by north while all is well
        points: 2
        needs: internet
        hint: Look at the next hops of `::/0` on west and east. What do they compare, when two routers offer it?
        steps:
          - west,east: show route -6 2001:db8:ffff::80
            expect: { nextHops: { every: { dev: eth0 } } }
          - alice: why 2001:db8:ffff::80
            expect: { path: alice west north isp }
      - id: failover
        title: They still reach it after the loss of either uplink, or of a link of the square
        points: 3
        needs: [internet, any-link]
        hint: After the failure, who still advertises a default route, and has that router a way out?
        faults: link main,spare,*_* down
        steps:
          - wait converged
          - alice,bob: ping -c 1 2001:db8:ffff::80
            expect: { received: 1 }
      - id: unused
        title: A packet for an unused part of your block is dropped by your routers, and does not loop
        points: 3
        needs: failover
        hint: Run traceroute from isp to such an address. Which route does it match on your side, and which on isp's?
        faults: [[], link main down]
        steps:
          - wait converged
          - isp: why 2001:db8:__X____Y____Z__:__UNUSED__::1
            expect: { reached: false, request: { length: "<= 4" }, lost: { at: { not: isp } } }
          - alice: why 2001:db8:__X____Y____Z__:__UNUSED__::1
            expect: { reached: false, request: { not: { node: isp } } }

  - name: A tunnel
    checks:
      - id: tunnel
        title: bob reaches carol, through a tunnel of the mode `sit`
        points: 2
        hint: Each end needs the tunnel, turned on, and a route that leads into it. One end's `local` is the other's `remote`.
        steps:
          - pingall -6 bob carol
          - branch: ip -d link show
            expect: { output: { contains: link/sit } }
      - id: branch-everywhere
        title: carol reaches alice and the Internet, also after the loss of a link of the square
        points: 2
        needs: [tunnel, internet]
        hint: Follow the reply. Which routers have heard of the shop's prefix, and from whom?
        faults: [[], link *_* down]
        steps:
          - wait converged
          - pingall -6 alice carol
          - carol: ping -c 1 2001:db8:ffff::80
            expect: { received: 1 }
      - id: big
        title: Packets of 1500 bytes get through in both directions, once the senders have learned the path's MTU
        points: 3
        needs: branch-everywhere
        hint: A sender learns only if a router tells it. How long is a packet once the tunnel has wrapped it?
        steps:
          - alice: ping -c 4 -W 1 -s 1452 2001:db8:__X____Y____Z__:3::10
            expect: { received: ">= 2" }
          - carol: ping -c 4 -W 1 -s 1452 2001:db8:__X____Y____Z__:2::10
            expect: { received: ">= 2" }

  - name: Questions
    checks:
      - id: protocol
        title: bob pings carol. Which protocol number is in the IPv4 header that carrier sees?
        needs: tunnel
        hint: Run `tcpdump -v` on carrier.
        steps:
          - "after 500ms bob: ping -c 1 2001:db8:__X____Y____Z__:3::10 &"
          - carrier: timeout 1 tcpdump -n -v -i eth0 ip 2> /dev/null | grep -o "proto [A-Za-z0-9]* ([0-9]*)" | grep -o "([0-9]*)" | tr -d "()" | sort -u
        answer: { take: output }
      - id: path-mtu
        title: What is the MTU of the path from alice to carol?
        needs: big
        hint: Send a ping that is too big, and read the error.
        steps: "alice: why 2001:db8:__X____Y____Z__:3::10"
        answer: { take: pathMtu }
      - id: hops
        title: How many hops does a traceroute from alice to carol list, carol included?
        needs: branch-everywhere
        hint: Do carrier and exchange ever look at the IPv6 header?
        steps: "alice: traceroute 2001:db8:__X____Y____Z__:3::10"
        answer: { take: hops.length }
