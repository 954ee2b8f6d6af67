title: Take the queue away from the modem, and share a slow line with tc
track: networks
prerequisites: [tcp-congestion]
order: 145

# Rates are in kbit/s.
variants:
  192.168.200: { from: 2, to: 250 }
  BUS: [1, 2, 3]
  SLOT: [0, 4, 7]
  UPLINK:
    - { UP: 1500, MOST: 1050, CALL: 600, QUARTER: 375, FIFTH: 300, FLOOD: 4500 }
    - { UP: 2100, MOST: 1470, CALL: 840, QUARTER: 525, FIFTH: 420, FLOOD: 6300 }
    - { UP: 3000, MOST: 2100, CALL: 1200, QUARTER: 750, FIFTH: 600, FLOOD: 9000 }
  DOWNLINK:
    - { DOWN: 4000, MOST_DOWN: 2800 }
    - { DOWN: 5600, MOST_DOWN: 3920 }
    - { DOWN: 8000, MOST_DOWN: 5600 }

keys: [routers home startup]

stages:
  - name: The upload
    checks:
      - id: upload
        title: During an upload that gets __MOST__ kbit/s, pings and its own packets take under 100 ms
        points: 4
        hint: A queue forms only in front of the slowest link. Which is that, and how can you make it one of your own? How long is the queue there?
        explain: "home: tc -s qdisc show"
        steps:
          - laptop: iperf -t 8 server &
            expect: { bitsPerSecond: ">= __MOST__000" }
          - wait 5s
          - record flows
          - phone: ping -c 10 -i 0.25 server
            expect: &quick { received: ">= 6", rtts: { every: "< 100" } }
          - run: show flows
            expect: &short { flows: { protocol: tcp, medianDelay: "< 100" } }

  - name: The download
    checks:
      - id: download
        title: During a download that gets __MOST_DOWN__ kbit/s, pings and its own packets take under 100 ms
        points: 3
        needs: upload
        hint: A queue holds only what a port sends. By which port of home does a download leave, and how slow must that be?
        explain: "home: tc -s qdisc show"
        steps:
          - server: iperf -t 8 laptop &
            expect: { bitsPerSecond: ">= __MOST_DOWN__000" }
          - wait 5s
          - record flows
          - phone: ping -c 10 -i 0.25 server
            expect: *quick
          - run: show flows
            expect: *short
      - id: local
        title: A copy from nas to laptop still gets 50 Mbit/s
        points: 2
        needs: download
        hint: These packets leave by the same port as a download. Sort them before they meet the shaper.
        explain: "home: tc -s qdisc show dev lan0"
        steps:
          - nas: iperf -n 300000 laptop
            expect: { bitsPerSecond: ">= 50e6" }

  - name: Sharing
    checks:
      - id: flood
        title: UDP gets through, but beside a flood of it an upload gets __QUARTER__ kbit/s and pings take under 100 ms
        points: 3
        needs: upload
        hint: The flood does not slow down when it loses packets. In a queue that all share, who does? To ban UDP is no cure.
        explain: "home: tc -s qdisc show"
        setup:
          - tv: iperf -u -b __CALL__k -t 1 server
            expect: { bitsPerSecond: ">= __QUARTER__000" }
        faults: ["tv: iperf -u -b __FLOOD__k -t 5 server &", "laptop: iperf -u -b __FLOOD__k -t 5 server &"]
        steps:
          - laptop: iperf -t 4 server &
            expect: { bitsPerSecond: ">= __QUARTER__000" }
          - wait 2s
          - phone: ping -c 8 -i 0.25 server
            expect: *quick
      - id: call
        title: Beside four uploads and other UDP, a call of __CALL__ kbit/s loses nothing and waits under 30 ms
        points: 3
        needs: upload
        hint: An equal share is too little for this call. Which band do its packets really go to, what else goes there, and how much may that band send?
        explain: ["show flows", "home: tc -s qdisc show"]
        faults:
          - "phone: iperf -u -b __CALL__k -l 1000 --dscp ef -t 4 server &"
          - - "laptop: iperf -u -b __CALL__k -l 1000 --dscp ef -t 4 server &"
            - "tv: iperf -u -b __UP__k -l 1000 -t 4 server &"
        steps:
          - "laptop,tv: iperf -t 4 server &"
          - "laptop,nas: iperf -t 4 server &"
          - wait 1s
          - record flows
          - wait 3s
          - run: show flows
            expect: { flows: { protocol: udp, lost: 0, p95Delay: "< 30" } }
      - id: false-call
        title: Beside a flood that is marked as a call, an upload gets __FIFTH__ kbit/s
        points: 2
        needs: call
        hint: Any host can mark its packets. A band is served only while those before it have nothing that they may send.
        explain: "home: tc -s qdisc show"
        steps:
          - "phone: iperf -u -b __FLOOD__k --dscp ef -t 5 server &"
          - laptop: iperf -t 4 server
            expect: { bitsPerSecond: ">= __FIFTH__000" }

  - name: Questions
    checks:
      - id: full-queue
        title: For how many ms does a packet wait in modem's queue, when that is full of frames of 1,514 bytes?
        needs: upload
        hint: Each frame ahead of it must first be sent, at the line's rate in that direction. Within 10% will do.
        steps: [record flows, "modem: iperf -u -b __FLOOD__k -t 4 server", show flows]
        answer: { where: { protocol: udp }, take: flows.p95Delay, tolerance: 10% }
      - id: standing-queue
        title: server sends to modem with a window of 100 full segments. How many ms does a ping between them then take?
        needs: upload
        hint: In each round trip, the line must send one whole window. Within 10% will do.
        steps: ["server: iperf -t 4 -C reno -w 146000 modem &", wait 3s, "server: ping -c 1 modem"]
        answer: { take: rtts.0, tolerance: 10% }
