title: Number a site in IPv6, let its hosts configure themselves, and mend four that cannot
track: networks
prerequisites: [arp]
order: 74

variants:
  SITE: [a1, b2, c3, d4, 1e5, 2f6]
  BLOCK: [4a, 5b, 6c, 7d, 8e, 9f]
  SERVERS_NUMBER: [10, 12, 26, 31]
  OFFICE_NUMBER: [44, 75, 61, 90]
  MAC1: [3c, 40, a8, dc]
  MAC4: [1c, 2d, 3a, 4b]
  MAC5: [a4, b5, c6, d7]

vary:
  BYTE: { from: 10, to: 99 }

why: symptom

files: [gw.startup, gw/*, server.startup, builder.startup, scanner.startup, vault.startup, kiosk.startup, kiosk/*]

setup: wait 10s

stages:
  - name: Number it
    checks:
      - id: plan
        title: gw has the address ::1/64 in subnet __SERVERS_NUMBER__ on eth1, and in subnet __OFFICE_NUMBER__ on eth2
        points: 2
        hint: A /56 leaves eight bits for the subnet's number. Those are two hexadecimal digits.
        steps:
          - gw: bash /shared/subnets.sh eth1
            expect: { output: { contains: "subnet __SERVERS_NUMBER__, ending in ::1/64" } }
          - gw: bash /shared/subnets.sh eth2
            expect: { output: { contains: "subnet __OFFICE_NUMBER__, ending in ::1/64" } }
      - id: uplink
        title: gw reaches 2001:db8:ffff::80
        points: 2
        needs: plan
        hint: Every link has the same link-local prefix, so a route must say which link it means. And to which address does isp send the replies?
        steps:
          - gw: ping -c 1 2001:db8:ffff::80
            expect: { received: 1 }
      - id: server
        title: server has its address, and reaches the Internet and the workshop
        points: 2
        needs: uplink
        hint: A host needs a gateway, and must know which addresses are on its own link. A router must be told that it is one.
        steps:
          - server: bash /shared/subnets.sh eth0
            expect: { output: { contains: "subnet __SERVERS_NUMBER__, ending in ::53/" } }
          - server: ping -c 1 2001:db8:ffff::80
            expect: { received: 1 }
          - server: ping -c 1 2001:db8:__SITE__:__BLOCK__ff::1
            expect: { received: 1 }

  - name: Let hosts configure themselves
    checks:
      - id: slaac
        title: laptop forms an address in the office's subnet, and reaches the Internet
        points: 3
        needs: server
        hint: "`show advertisements` on gw has what it says, and `ip -6 address` on laptop has what came of it. How many bits does a host add to the prefix?"
        steps:
          - laptop: bash /shared/subnets.sh eth0
            expect: { output: { contains: "subnet __OFFICE_NUMBER__, ending" } }
          - laptop: ping -c 1 2001:db8:ffff::80
            expect: { received: 1 }
      - id: names
        title: laptop learns its name server, and reaches www.example.com
        points: 2
        needs: slaac
        hint: An advertisement can carry more than prefixes.
        steps:
          - laptop: ping -c 1 www.example.com
            expect: { received: 1 }

  - name: Mend it
    checks:
      - id: duplicate
        title: printer has its address, and both printer and scanner reach the Internet
        points: 2
        needs: server
        hint: Read the flags in `ip -6 address` on both. One address can be spelt in many ways.
        steps:
          - printer,scanner: ping -c 1 2001:db8:ffff::80
            expect: { received: 1 }
          - isp: why 2001:db8:__SITE__:__BLOCK__ff::a
            expect: { reached: true, path: isp gw printer }
      - id: builder
        title: builder still forwards, and takes its address and its route from gw's advertisements
        points: 2
        needs: slaac
        hint: laptop hears the same advertisements. What is different about builder, and which setting overrules that?
        steps:
          - builder: sysctl -n net.ipv6.conf.all.forwarding
            expect: { output: "1\n" }
          - builder: show route -6
            expect: { prefix: "::/0", protocol: ra }
          - builder: ping -c 1 2001:db8:ffff::80
            expect: { received: 1 }
      - id: vault
        title: The vault's port 80 can be reached, and its other ports cannot
        points: 2
        needs: server
        hint: Look at `ip -6 neigh` on gw and on vault after a try. IPv6 has no ARP, so what carries that question, and what carries the answer? Let in no more than that. Programs use link-local addresses too.
        steps:
          - vault: python3 -m http.server 90__BYTE__ & nc -u -l 90__BYTE__ & sleep 1
          - isp: why --tcp 80 2001:db8:__SITE__:__BLOCK__ff::b
            expect: { reached: true }
          - wait 60s
          - "vault: clear neighbors"
          - isp: why --tcp 80 2001:db8:__SITE__:__BLOCK__ff::b
            expect: { reached: true }
          - isp,kiosk: why --tcp 8080 2001:db8:__SITE__:__BLOCK__ff::b
            expect: { reached: false }
          - isp,tablet: why --tcp 90__BYTE__ 2001:db8:__SITE__:__BLOCK__ff::b
            expect: { reached: false }
          - isp: why --udp 90__BYTE__ 2001:db8:__SITE__:__BLOCK__ff::b
            expect: { reached: false }
          - tablet: why --tcp 90__BYTE__ fe80::ff:fe00:b%eth0
            expect: { reached: false }
      - id: rogue
        title: tablet has only gw's prefix, and reaches the Internet and kiosk's web page
        points: 2
        needs: server
        hint: Look at tablet's addresses and routes. Who else sends advertisements in the workshop?
        steps:
          - tablet: show route -6
            expect: { not: { prefix: { inside: "fc00::/7" } } }
          - tablet: why 2001:db8:ffff::80
            expect: { reached: true, path: tablet gw isp }
          - tablet: why --tcp 80 2001:db8:__SITE__:__BLOCK__ff::c
            expect: { reached: true }

  - name: Leave an old prefix
    checks:
      - id: old-address
        title: laptop can still be reached at its address in the old prefix, also after an hour
        points: 2
        needs: slaac
        hint: laptop must form that address, and gw must know on which link the prefix is.
        faults: [[], wait 1h]
        steps:
          - isp: ping -c 1 2001:db8:f00d:1:216:3eff:fe00:1007
            expect: { received: 1 }
      - id: deprecated
        title: laptop starts nothing new from that address
        points: 2
        needs: old-address
        hint: An address has two lifetimes. Which one decides whether it is chosen as a source?
        steps:
          # Each advertisement starts the lifetimes anew, so the pings must outlast the gap between two.
          - "isp: timeout 21 tcpdump -n -i eth0 icmp6 > /tmp/seen & sleep 0.1"
          - "laptop: for try in $(seq 20); do ping -c 1 2001:db8:ffff::80; sleep 1; done; sleep 1"
          - isp: grep -c "echo request" /tmp/seen
            expect: { output: "20\n" }
          - isp: grep "2001:db8:f00d:.* echo request" /tmp/seen | head -1
            expect: { output: "" }

  - name: Questions
    checks:
      - id: link-local
        title: What is tablet's link-local address? Write it in its shortest form, without a prefix length.
        needs: rogue
        hint: Start from the MAC address in lab.conf. Two bytes go in, and one bit is flipped.
        steps:
          - tablet: ip -6 address show dev eth0 | grep -o "fe80[0-9a-f:]*"
        answer: { take: output }
      - id: solicited
        title: gw looks for tablet's MAC address. To which IPv6 address does it send the question? Write its shortest form.
        needs: rogue
        hint: It is a group that is made from the end of the address that is looked for.
        steps:
          - "gw: clear neighbors"
          - "after 500ms gw: why -6 tablet &"
          - tablet: timeout 1 tcpdump -n -i eth0 icmp6 2> /dev/null | grep "who has 2001" | head -1 | grep -o "ff02::1:ff[0-9a-f]*:[0-9a-f]*"
        answer: { take: output }
      - id: state
        title: gw pings printer, and then 60 s pass. In which state is gw's neighbour entry for printer's address?
        needs: duplicate
        hint: "`wait 60s` takes no real time."
        steps: ["gw: ping -c 1 2001:db8:__SITE__:__BLOCK__ff::a", wait 60s, "gw: show neighbors"]
        answer: { where: { address: "2001:db8:__SITE__:__BLOCK__ff::a" }, take: state }
