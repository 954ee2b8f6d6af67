title: Write a learning switch with VLANs
track: networks
prerequisites: [arp]
order: 26

files: [switch.ts, lib/*.ts]

vary:
  P: { shuffle: [p1, p2, p3, p4, p5] }
  # The stations' addresses differ in one byte only, which is at either end or in the middle.
  STATIONS:
    - { A: "02:5c:17:e0:33:0a", B: "06:5c:17:e0:33:0a", C: "02:5c:17:e0:33:0c", D: "02:5c:18:e0:33:0a" }
    - { A: "0a:91:4d:07:b2:61", B: "0a:91:4d:07:b2:16", C: "0a:19:4d:07:b2:61", D: "8a:91:4d:07:b2:61" }
    - { A: "f2:03:c8:7e:01:11", B: "f2:03:c8:7e:11:01", C: "12:03:c8:7e:01:11", D: "f2:03:c8:e7:01:11" }
  GROUP: ["01:00:5e:00:00:fb", "33:33:00:00:00:01", "03:00:00:00:00:01"]
  AGE:
    - { MAXAGE: 10000, MOST: 9s }
    - { MAXAGE: 14000, MOST: 13s }
    - { MAXAGE: 21000, MOST: 20s }
  ROOM:
    - { CAPACITY: 8, OTHERS: 6, LAST: "06" }
    - { CAPACITY: 11, OTHERS: 9, LAST: "09" }
    - { CAPACITY: 15, OTHERS: 13, LAST: 0d }
  RED: { from: 2, to: 255 }
  BLUE: { from: 256, to: 4094 }

topology: bench.yaml

stages:
  - name: Flood
    checks:
      - id: flood
        title: A frame for an unknown station or a group comes out of every other port, unchanged
        points: 2
        hint: Every port but one should get one copy. Which station has no use for the frame?
        steps:
          - tester: call send __P1__ __A__ __B__
            expect: &flooded-from-1 { value: { out: [__P2__, __P3__, __P4__, __P5__], copies: 4 } }
          - tester: call send __P2__ __C__ ff:ff:ff:ff:ff:ff
            expect: &flooded-from-2 { value: { out: [__P1__, __P3__, __P4__, __P5__], copies: 4 } }
          - tester: call send __P1__ __A__ __GROUP__
            expect: *flooded-from-1
      - id: hosts
        title: Real hosts reach each other through two switches, also with frames of full size
        needs: flood
        topology: network.yaml
        hint: The ports here have other names than on the bench. ARP and IP need only that their frames arrive whole.
        steps:
          - pingall alice bob carol dave
          - alice: ping -c 1 -s 1472 dave
            expect: { received: 1 }

  - name: Learn
    setup:
      - "tester: call send __P1__ __A__ ff:ff:ff:ff:ff:ff"
      - "tester: call send __P2__ __B__ __A__"
      - "tester: call send __P2__ __C__ __D__"
    checks:
      - id: learn
        title: A frame for a known station comes out of that station's port only
        points: 3
        needs: flood
        hint: Any frame tells where its sender is, and none tells where its receiver is. All six bytes of an address count.
        steps:
          - tester: call send __P1__ __A__ __D__
            expect: *flooded-from-1
          - tester: call send __P3__ __D__ __A__
            expect: &only-1 { value: { out: [__P1__], copies: 1 } }
          - tester: call send __P1__ __A__ __B__
            expect: &only-2 { value: { out: [__P2__], copies: 1 } }
          - tester: call send __P1__ __A__ __C__
            expect: *only-2
      - id: filter
        title: A frame between two stations behind one port comes out nowhere
        points: 2
        needs: learn
        hint: The two share a hub or another switch, so the receiver has the frame already. It still shows where its sender is.
        steps:
          - tester: call send __P2__ __B__ __C__
            expect: &nowhere { value: { copies: 0 } }
          - "tester: call send __P2__ __D__ __C__"
          - tester: call send __P1__ __A__ __D__
            expect: *only-2
      - id: move
        title: A station that moves is followed at once
        points: 2
        needs: learn
        hint: What should happen when a known source turns up on another port?
        steps:
          - "tester: call send __P4__ __B__ __A__"
          - tester: call send __P1__ __A__ __B__
            expect: &only-4 { value: { out: [__P4__], copies: 1 } }
          - tester: call send __P1__ __A__ __C__
            expect: *only-2
      - id: groups
        title: A group is flooded even after a faulty station has used its address as a source
        needs: learn
        hint: A group is behind no one port. Broadcast is not the only group address.
        steps:
          - "tester: call send __P3__ __GROUP__ __A__"
          - "tester: call send __P3__ ff:ff:ff:ff:ff:ff __A__"
          - tester: call send __P1__ __A__ __GROUP__
            expect: *flooded-from-1
          - tester: call send __P1__ __A__ ff:ff:ff:ff:ff:ff
            expect: *flooded-from-1

  - name: Forget
    setup:
      - "sw: set services program settings {maxAge: __MAXAGE__, capacity: __CAPACITY__, vlans: {}}"
      - "tester: call send __P1__ __A__ __B__"
      - "tester: call send __P2__ __B__ __A__"
    checks:
      - id: age
        title: A station is forgotten when it has been silent for `maxAge`, and not before
        points: 3
        needs: learn
        hint: Count from the last frame that the station sent. A frame that is sent to it does not show that it is still there.
        steps:
          - wait __MOST__
          - tester: call send __P1__ __A__ __B__
            expect: *only-2
          - wait 2100ms
          - tester: call send __P3__ __C__ __A__
            expect: *only-1
          - tester: call send __P1__ __A__ __B__
            expect: *flooded-from-1
      - id: carrier
        title: A port that loses its carrier loses its stations, and other ports keep theirs
        points: 2
        needs: learn
        hint: The stations of an unplugged cable may turn up anywhere, and may stay silent there. The other stations have not moved.
        steps:
          - "tester: call send __P2__ __D__ __A__"
          - link __P2__ down
          - wait 10ms
          - tester: call send __P3__ __C__ __A__
            expect: *only-1
          - tester: call send __P1__ __A__ __B__
            expect: &flooded-to-the-rest { value: { out: [__P3__, __P4__, __P5__], copies: 3 } }
          - tester: call send __P1__ __A__ __D__
            expect: *flooded-to-the-rest
          - link __P2__ up
          - wait 10ms
          - tester: call send __P1__ __A__ __B__
            expect: *flooded-from-1
      - id: full
        title: A full table learns no new station, keeps and follows the known ones, and has room again when they age
        points: 3
        needs: [move, age]
        hint: A station that is in the table needs no more room when it moves. One that is too old must not take up room.
        steps:
          - "tester: call crowd __P5__ __OTHERS__"
          - tester: call send __P3__ __C__ 0e:00:00:00:00:__LAST__
            expect: { value: { out: [__P5__], copies: 1 } }
          - tester: call send __P2__ __B__ __C__
            expect: *flooded-from-2
          - "tester: call crowd __P5__ 30"
          - tester: call send __P4__ __B__ __A__
            expect: *only-1
          - tester: call send __P1__ __A__ __B__
            expect: *only-4
          - wait __MOST__
          - wait 2100ms
          - "tester: call send __P2__ __C__ ff:ff:ff:ff:ff:ff"
          - tester: call send __P1__ __D__ __C__
            expect: *only-2

  - name: VLANs
    setup:
      - "sw: set services program settings vlans {__P1__: __RED__, __P2__: __RED__, __P3__: __BLUE__, __P4__: trunk, __P5__: trunk}"
    checks:
      - id: tags
        title: A frame stays in its VLAN, with a tag on each trunk and none on an access port
        points: 3
        needs: learn
        hint: Work out the VLAN when a frame comes in, and its form when it goes out. A VLAN's number is 12 bits of two bytes.
        steps:
          - tester: call send __P1__ __A__ ff:ff:ff:ff:ff:ff
            expect: { value: { out: [__P2__, "__P4__:__RED__", "__P5__:__RED__"], copies: 3 } }
          - tester: call send __P3__ __B__ __D__
            expect: &blue-trunks { value: { out: ["__P4__:__BLUE__", "__P5__:__BLUE__"], copies: 2 } }
          - tester: call send __P4__ __C__ __GROUP__ __BLUE__ 5
            expect: { value: { out: [__P3__, "__P5__:__BLUE__"], copies: 2 } }
          - tester: call send __P5__ __D__ __A__ __RED__
            expect: *only-1
      - id: apart
        title: Each VLAN learns for itself, even when one address is in two of them, and all share the table's room
        points: 2
        needs: tags
        hint: A router often has the same address in every VLAN. What must the key of your table hold? `capacity` is for the whole switch.
        steps:
          - "tester: call send __P1__ __A__ ff:ff:ff:ff:ff:ff"
          - tester: call send __P3__ __B__ __A__
            expect: *blue-trunks
          - "tester: call send __P4__ __A__ __B__ __BLUE__"
          - tester: call send __P2__ __C__ __A__
            expect: *only-1
          - tester: call send __P3__ __B__ __A__
            expect: { value: { out: ["__P4__:__BLUE__"], copies: 1 } }
          # The switch starts again, and one VLAN fills its table.
          - "sw: set services program settings capacity __CAPACITY__"
          - "tester: call crowd __P3__ __CAPACITY__"
          - "tester: call send __P1__ __D__ ff:ff:ff:ff:ff:ff"
          - tester: call send __P2__ __B__ __D__
            expect: { value: { out: [__P1__, "__P4__:__RED__", "__P5__:__RED__"], copies: 3 } }
      - id: hopping
        title: A tagged frame on an access port is discarded, and so is a plain one on a trunk
        needs: tags
        hint: A station that could write its own tag could enter any VLAN.
        steps:
          - tester: call send __P1__ __A__ ff:ff:ff:ff:ff:ff __BLUE__
            expect: *nowhere
          - tester: call send __P4__ __B__ ff:ff:ff:ff:ff:ff
            expect: *nowhere

  - name: Two switches
    checks:
      - id: trunk
        title: Real hosts reach only their own VLAN, across a trunk
        needs: tags
        topology: network.yaml
        hint: alice and carol are on ports that `vlans` leaves out. On a trunk, their VLAN has a tag like any other.
        setup:
          - "s1,s2: set services program settings vlans {right: __BLUE__, uplink: trunk}"
        steps:
          - pingall alice carol
          - bob: ping -c 1 -s 1472 dave
            expect: { received: 1 }
          - alice: ping -c 1 dave
            expect: { received: 0 }
