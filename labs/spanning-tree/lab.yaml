title: Work out a spanning tree, and then shape one, speed it up and guard it
track: networks
prerequisites: [vlans]
order: 24

variants:
  10.40: { from: 1, to: 250 }
  # The priorities of the switches, and the costs of the links. The root is never a switch that a question is about.
  PUZZLE:
    - { PUZZLE: 1, ASH: 4096, BIRCH: 32768, CEDAR: 28672, ELM: 20480, FIR: 8192,
        AB: 2, AC: 19, BC: 2, BE: 2, CF: 4, EF: 19, CUT: ash-birch }
    - { PUZZLE: 2, ASH: 24576, BIRCH: 8192, CEDAR: 32768, ELM: 20480, FIR: 4096,
        AB: 19, AC: 2, BC: 19, BE: 19, CF: 4, EF: 19, CUT: elm-fir }
    - { PUZZLE: 3, ASH: 4096, BIRCH: 28672, CEDAR: 32768, ELM: 16384, FIR: 8192,
        AB: 19, AC: 4, BC: 19, BE: 2, CF: 4, EF: 4, CUT: ash-cedar }
    - { PUZZLE: 4, ASH: 4096, BIRCH: 32768, CEDAR: 28672, ELM: 24576, FIR: 8192,
        AB: 19, AC: 4, BC: 2, BE: 2, CF: 2, EF: 4, CUT: ash-cedar }
    - { PUZZLE: 5, ASH: 32768, BIRCH: 12288, CEDAR: 24576, ELM: 16384, FIR: 4096,
        AB: 19, AC: 19, BC: 4, BE: 19, CF: 19, EF: 2, CUT: elm-fir }
    - { PUZZLE: 6, ASH: 16384, BIRCH: 20480, CEDAR: 28672, ELM: 12288, FIR: 8192,
        AB: 4, AC: 2, BC: 19, BE: 2, CF: 2, EF: 19, CUT: ash-birch }
    - { PUZZLE: 7, ASH: 28672, BIRCH: 8192, CEDAR: 12288, ELM: 24576, FIR: 4096,
        AB: 4, AC: 19, BC: 19, BE: 4, CF: 19, EF: 4, CUT: elm-fir }

keys:
  - switches main,spare,east,west,attic stp
  - links main-*,spare-*,radio,copper,fibre,server-*,alice-*,bob-*,carol-*,socket stp
  - links * members main,spare,east,west,attic stp

setup: wait converged

stages:
  - name: Read a tree
    topology: puzzle.yaml
    checks:
      - id: root-port
        title: In puzzle.yaml, which is birch's root port? Give the name of its link, such as ash-cedar.
        hint: Find the root first. If two ways cost the same, compare the neighbours that offer them.
        steps: "birch: show bridge"
        answer: { take: rootPort }
      - id: root-cost
        title: In puzzle.yaml, what does elm's way to the root cost?
        hint: The way with the fewest links is not always the cheapest.
        steps: "elm: show bridge"
        answer: { take: cost }
      - id: role
        title: In puzzle.yaml, is cedar's port on ash-cedar a root, a designated or an alternate port?
        hint: Of the two ends of a link, the one that is nearer to the root is designated. Equal costs are settled by priority.
        steps: "cedar: show stp"
        answer: { where: { port: ash-cedar }, take: role }
      - id: repair
        title: In puzzle.yaml, __CUT__ goes down. What does elm's way to the root then cost?
        hint: Work the tree out again, without that link.
        steps: [link __CUT__ down, wait converged, "elm: show bridge"]
        answer: { take: cost }

  - name: Shape the tree
    checks:
      - id: root
        title: main is the root, and every host reaches every other
        points: 2
        hint: Compare the IDs in `show bridge`. Which end of the scale wins?
        steps:
          - main: show bridge
            expect: { isRoot: true }
          - spare,east,west,attic: show bridge
            expect: { isRoot: false, rootPort: { not: null } }
          - pingall
      - id: deputy
        title: spare becomes the root if main fails
        points: 2
        needs: root
        hint: When the root is gone, the others hold the same election again.
        steps:
          - node main crash
          - wait converged
          - spare: show bridge
            expect: { isRoot: true }
          - pingall alice bob visitor
      - id: radio
        title: The radio is no part of the tree, even after the loss of main or of one link of a core
        points: 3
        needs: root
        hint: Compare what west pays over the radio with what it pays on each of its other ways. A failure makes the best one dearer.
        faults: [[], "link main-spare,main-east,main-west,spare-east,spare-west down", node main crash]
        steps:
          - wait converged
          - east,west: show stp
            expect: { not: { port: radio, role: root } }
          - pingall alice bob
      - id: last-resort
        title: The radio takes over when west has no other way
        needs: radio
        hint: Make the radio dear, rather than shut it.
        steps: [link main-west down, link spare-west down, wait converged, pingall]
      - id: fibre
        title: attic uses the fibre, and the copper only if the fibre fails
        points: 2
        needs: root
        hint: attic compares costs first, and then the port IDs in the BPDUs that it receives. Whose ports are those?
        steps:
          - attic: show stp
            expect: { port: fibre, role: root }
          - link fibre down
          - wait converged
          - pingall carol server

  - name: Speed it up
    checks:
      - id: fast
        title: Traffic flows again within 1 s of a cut in any link between your switches
        points: 3
        needs: fibre
        hint: Look at the column PROTOCOL of `show stp`. No timer makes the classic protocol this fast.
        faults: link main-*,spare-*,fibre down
        steps:
          - wait 1s
          - alice,bob,carol: ping -c 1 -W 0.5 server
            expect: { received: 1 }
      - id: silent
        title: Traffic flows again within 4 s of main-east, main-west or the fibre going silent
        points: 2
        needs: fast
        hint: A port gives up its neighbour after three missed BPDUs. Who sends the BPDUs on those links?
        faults: link main-east,main-west,fibre set loss=100%
        steps:
          - wait 4s
          - alice,bob,carol: ping -c 1 -W 0.5 server
            expect: { received: 1 }
      - id: plug-in
        title: A cable that is plugged in at a desk or at the socket works within 1 s
        points: 2
        needs: root
        hint: Unplug a cable, plug it in again and look at `show stp`. A port waits for a switch to answer, unless it knows that none will.
        faults:
          - [link alice-east down, link alice-east up]
          - [link bob-west down, link bob-west up]
          - [link carol-attic down, link carol-attic up]
          - [link socket down, link socket up]
        steps:
          - wait 1s
          - alice,bob,carol,visitor: ping -c 1 -W 0.5 server
            expect: { received: 1 }

  - name: Guard it
    checks:
      - id: guard
        title: The socket shuts when gadget speaks the spanning tree, and main stays the root
        points: 2
        needs: root
        hint: No priority is safe, since a visitor can choose the same. The port must refuse to take part.
        steps:
          - "gadget: set stp priority 0"
          - wait 5s
          - east: show stp
            expect: { port: socket, state: disabled }
          - main: show bridge
            expect: { isRoot: true }
          - pingall server alice bob carol
      - id: desks
        title: So does the port of any desk at which a switch turns up
        points: 2
        needs: guard
        hint: Anyone can bring a switch, and a laptop can act as one.
        steps:
          - alice,bob,carol: ip link add br0 type bridge stp_state 1 priority 0; ip link set $(ls /sys/class/net | grep $HOSTNAME) master br0; ip link set br0 up
          - wait 5s
          - east: show stp
            expect: { port: alice-east, state: disabled }
          - west: show stp
            expect: { port: bob-west, state: disabled }
          - attic: show stp
            expect: { port: carol-attic, state: disabled }
