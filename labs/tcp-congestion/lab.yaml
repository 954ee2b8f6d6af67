title: Read TCP's sawtooth, and size queues for both throughput and delay
track: networks
prerequisites: [http-capture]
order: 140

variants:
  10.9: { from: 10, to: 120 }

keys:
  - links * queue
  - routers farm,hub routes

stages:
  - name: alice
    checks:
      - id: bloat
        title: alice's pings stay under 100 ms during her upload, which is not choked
        points: 3
        hint: How long does one full packet take to leave at 2 Mbps? A ping waits for all that are ahead of it, but TCP needs room for a few.
        steps:
          - alice: iperf -t 6 server &
            expect: { bitsPerSecond: ">= 1.2e6" }
          - alice: ping -c 24 -i 0.25 server
            expect: { received: ">= 12", rtts: { every: "< 100" } }
      - id: dsl-full
        title: alice's upload gets 1.8 Mbps
        points: 2
        needs: bloat
        hint: A queue must still take the bursts in which TCP sends.
        explain: "plot alice: iperf -t 10 server"
        steps:
          - alice: iperf -t 10 server
            expect: { bitsPerSecond: ">= 1.8e6" }

  - name: bob
    checks:
      - id: cable-full
        title: bob's upload gets 3.4 Mbps
        points: 3
        hint: At a loss, the window is what the path holds plus the queue. Half of that should still fill the path.
        explain: "plot bob: iperf -t 20 server"
        steps:
          - bob: iperf -t 20 server
            expect: { bitsPerSecond: ">= 3.4e6" }
      - id: cable-delay
        title: bob's pings stay under 250 ms during his upload
        points: 2
        needs: cable-full
        hint: A queue beyond the bandwidth-delay product adds delay, and no throughput.
        steps:
          - "bob: iperf -t 3 server &"
          - bob: ping -c 60 -i 0.05 server
            expect: { received: ">= 30", rtts: { every: "< 250" } }

  - name: carol
    checks:
      - id: lossy
        title: carol's upload gets 2.6 Mbps
        points: 3
        hint: Does the radio's queue ever fill? Put its loss and its round trip into the formula.
        explain: "plot carol: iperf -t 10 server"
        steps:
          - carol: iperf -t 10 server
            expect: { bitsPerSecond: ">= 2.6e6" }
      - id: farm-delay
        title: carol's pings stay under 120 ms during her upload, and keep off the radio
        points: 2
        needs: lossy
        hint: The new way has a queue too. Which way do the replies take, and her packets for other hosts?
        explain: "carol: why server"
        steps:
          - farm: show route server
            expect: &off { nextHops: { not: { dev: radio } } }
          - farm: show route alice
            expect: *off
          - hub: show route carol
            expect: *off
          - "carol: iperf -t 5 server &"
          - carol: ping -c 20 -i 0.25 server
            expect: { received: ">= 10", rtts: { every: "< 120" } }

  - name: Questions
    checks:
      - id: window
        title: How many bits a second does bob get with `iperf -w 14600`, and a queue of 50?
        hint: One window each round trip. Within 10% will do.
        steps: [link cable set queue=50, "bob: iperf -t 5 -w 14600 server"]
        answer: { take: bitsPerSecond, tolerance: 10% }
      - id: standing-queue
        title: With a queue of 100 on dsl, how many ms does alice's ping take during `iperf -w 73000`?
        hint: Each round trip, the link must send one whole window. Within 10% will do.
        steps:
          - link dsl set queue=100
          - "alice: iperf -t 3 -w 73000 server &"
          - wait 2s
          - "alice: ping -c 1 server"
        answer: { take: rtts.0, tolerance: 10% }
      - id: random-loss
        title: If cable had a queue of 50 and lost 2% of its packets, how many bits a second would bob get in 30 s?
        hint: The formula gives bytes a second, and leaves out timeouts. Within 35% will do.
        steps: [link cable set queue=50 loss=2%, "bob: iperf -t 30 server"]
        answer: { take: bitsPerSecond, tolerance: 35% }
