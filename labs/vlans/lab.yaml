title: Split two Linux bridges into VLANs, join them by a trunk, and route between them
track: networks
prerequisites: [arp]
order: 22

variants:
  10.30: { from: 1, to: 250 }
  STAFF: [10, 11, 12, 13]
  GUEST: [20, 21, 22, 23]
  VOICE: [30, 31, 32, 33]
  VIDEO: [40, 41, 42, 43]

vary:
  HOST: { from: 100, to: 199 }

files: [s1.startup, s2.startup, gw.startup]

setup: wait converged

# A host that hears an ARP request for its own address remembers who asked.
# So its ARP cache shows a leak even if the answer cannot get back.
stages:
  - name: Access ports
    checks:
      - id: upstairs
        title: On s2, bob, guest and the cameras are in their VLANs, and guest's frames reach none of the others
        points: 2
        hint: A port needs a VLAN for the untagged frames that arrive, and must send that VLAN untagged. Does the bridge look at VLANs at all?
        steps:
          - pingall camera recorder
          - guest: ip address add 10.30.1.__HOST__/24 dev eth0; ip address add 10.30.4.__HOST__/24 dev eth0
          - guest: for host in 10.30.1.12 10.30.1.13 10.30.4.11 10.30.4.12; do ping -c 1 -W 1 $host; done; true
          - bob,carol,camera,recorder: show arp
            expect: { not: [{ address: 10.30.1.__HOST__ }] }
          - camera,recorder: show arp
            expect: { not: [{ address: 10.30.4.__HOST__ }] }
          - bob: ping -c 1 -W 1 10.30.1.__HOST__
            expect: { received: 0 }
          - s2: show mac
            expect: [{ port: eth1, vlan: __STAFF__ }, { port: eth2, vlan: __GUEST__ }, { port: eth4, vlan: __VIDEO__ }]
      - id: downstairs
        title: On s1, alice and visitor are in their VLANs, and no frame passes between them
        points: 2
        hint: "`bridge vlan show` lists each port's VLANs and flags. `ip -d link show br0` says whether the bridge obeys them."
        steps:
          - visitor: ip address add 10.30.1.__HOST__/24 dev eth0
          - visitor: ping -c 1 -W 1 10.30.1.11
            expect: { received: 0 }
          - alice: show arp
            expect: { not: [{ address: 10.30.1.__HOST__ }] }
          - alice: ping -c 1 -W 1 10.30.1.__HOST__
            expect: { received: 0 }
          - s1: show mac
            expect: [{ port: eth1, vlan: __STAFF__ }, { port: eth2, vlan: __GUEST__ }]

  - name: The trunk
    checks:
      - id: across
        title: alice reaches bob, and visitor reaches guest
        points: 2
        needs: [upstairs, downstairs]
        hint: A VLAN crosses a cable only if the ports at both ends carry it.
        steps: [pingall alice bob, pingall visitor guest]
      - id: tagged
        title: Their frames cross the riser with the tags __STAFF__ and __GUEST__
        points: 2
        needs: across
        hint: Watch the riser with `tcpdump -e`. Which flag takes a tag off?
        steps:
          - after 500ms pingall alice bob &
          - s1: timeout 2 tcpdump -n -e -i eth0 || true
            expect: { output: { contains: "vlan __STAFF__, p 0, ethertype IPv4 (0x0800), 10.30.1.11 > 10.30.1.12" } }
          - after 500ms pingall visitor guest &
          - s1: timeout 2 tcpdump -n -e -i eth0 || true
            expect: { output: { contains: "vlan __GUEST__, p 0, ethertype IPv4 (0x0800), 10.30.2.11 > 10.30.2.12" } }
      - id: pruned
        title: The cameras' broadcasts stay upstairs
        needs: across
        hint: A switch floods a broadcast to every port in its VLAN, whether or not anyone there listens.
        steps:
          - "after 500ms camera: ping -c 1 -W 1 10.30.4.__HOST__ &"
          - s1: timeout 2 tcpdump -n -e -i eth0 || true
            expect: { output: { not: { contains: who-has 10.30.4.__HOST__ } } }

  - name: Routing and the phone
    checks:
      - id: routed
        title: Staff and visitors reach gw, and each other through it
        points: 3
        needs: across
        hint: gw has one cable, so it must tell the VLANs apart by their tags. A new interface starts down.
        steps:
          - alice: ping -c 1 10.30.1.1
            expect: { received: 1 }
          - guest: ping -c 1 10.30.2.1
            expect: { received: 1 }
          - bob: why 10.30.2.12
            expect: { reached: true, path: bob gw guest }
          - pingall alice visitor
      - id: desk
        title: carol is among the staff, and the phone on her cable is in its own VLAN
        points: 3
        needs: routed
        hint: One port can carry one VLAN without tags and others with them. Follow the phone's VLAN over each cable to gw.
        steps:
          - carol: why 10.30.1.11
            expect: { reached: true, path: carol alice }
          - phone: why 10.30.1.11
            expect: { reached: true, path: phone gw alice }

  - name: Lock it down
    checks:
      - id: hopping
        title: A visitor who tags their own frames reaches no other VLAN
        points: 3
        needs: across
        hint: A port accepts a tagged frame for any VLAN of which it is a member. Read all of `bridge vlan show`.
        steps:
          - visitor,guest: for id in 1 __STAFF__ __VOICE__ __VIDEO__; do ip link add link eth0 name hop$id type vlan id $id; ip link set hop$id up; ip address add 172.16.$id.1/24 dev hop$id; done
          - "after 500ms visitor,guest: for id in 1 __STAFF__ __VOICE__ __VIDEO__; do ping -c 1 -W 1 172.16.$id.2; done; true &"
          - alice,bob,carol,camera,recorder,gw: timeout 6 tcpdump -n -e -i eth0 || true
            expect: { output: { not: { contains: who-has 172.16. } } }
      - id: manage
        title: The staff reach the switches at 10.30.1.251 and 10.30.1.252, even while gw is off
        points: 2
        needs: across
        hint: The bridge itself is one more port, which leads to the switch's own IP stack. It has its own list of VLANs.
        steps:
          - node gw crash
          - alice,bob: ping -c 1 10.30.1.251
            expect: { received: 1 }
          - alice,bob: ping -c 1 10.30.1.252
            expect: { received: 1 }
      - id: unmanaged
        title: A visitor who takes a staff address does not reach the switches
        needs: manage
        hint: In which VLANs does each switch have an interface of its own?
        steps:
          - node gw crash
          - guest: ip address add 10.30.1.__HOST__/24 dev eth0
          - guest: for host in 10.30.1.251 10.30.1.252; do ping -c 1 -W 1 $host; done; true
          - s1,s2: show arp
            expect: { not: [{ address: 10.30.1.__HOST__ }] }

  - name: Questions
    checks:
      - id: path
        title: carol pings the phone on her own desk. Which nodes does the packet visit, switches apart, from first to last?
        needs: desk
        hint: Sharing a cable does not put two hosts in one subnet.
        steps: "carol: why 10.30.3.11"
        answer: { take: path }
      - id: crossings
        title: bob sends one ping to guest, and gets the reply. How many ICMP frames cross the riser?
        needs: routed
        hint: Both are upstairs, but where is the router? Count with tcpdump.
        steps:
          - "after 500ms bob: ping -c 1 10.30.2.12 &"
          - s1: timeout 2 tcpdump -n -i eth0 2> /dev/null | grep -c ICMP
        answer: { take: output }
      - id: learned
        title: 400 s pass, and then bob pings guest. How many entries of s2's MAC table point to eth0?
        needs: routed
        hint: A switch keeps a table for each VLAN. Look at `show mac` on s2.
        steps: [wait 400s, "bob: ping -c 1 10.30.2.12", "s2: show mac"]
        answer: { where: { port: eth0 }, take: length }
