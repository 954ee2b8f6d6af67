# Bufferbloat, and the queues that cure it.
# A home router has far too large a queue in front of a slow line.
name: bufferbloat

routers:
  home: { routes: { default: isp } }
  isp: { routes: { 10.0.1.0/24: home } }

hosts:
  laptop: { tcp: cubic }
  phone:
  server: { services: { iperf: {} } }

lans:
  wifi: { members: [home, laptop, phone], bandwidth: 100Mbps, queue: 1000 }

links:
  - { name: line, members: [home, isp], bandwidth: 10Mbps, delay: 10ms, queue: 1000 }
  - [isp, server]

script:
  - say: On an idle line, the phone's packets are back in 22 ms. Only the first takes longer, as it waits for ARP.
    view: map
  - phone: ping -c 1 server
  - phone: ping -c 3 -i 0.2 server
    expect: { rtts: { every: '< 23' } }

  - say: Now the laptop uploads. TCP speeds up until it loses a packet, and the router has room for 1,000.
    view: plots queueing delay
  - record flows
  - laptop: iperf -t 36 server &
  - wait 15s

  - say The line is no faster for that queue, but every packet waits in it. That is bufferbloat.
  - phone: ping -c 10 -i 0.2 server
    expect: { rtts: { every: '> 500' } }

  - say CoDel drops a packet when the wait has stayed over 5 ms, and so TCP slows down in time.
  - link line set qdisc=codel
  - wait 8s
  - phone: ping -c 10 -i 0.2 server
    expect: { rtts: { every: '< 50' } }

  - say FQ-CoDel gives each flow a queue of its own, so the phone does not wait behind the upload at all.
  - link line set qdisc=fq_codel
  - wait 3s
  - phone: ping -c 10 -i 0.2 server
    expect: { rtts: { every: '< 25' } }

  - say: The delay is gone, and the upload has kept its rate.
    view: plots throughput
  - wait jobs
  - plot flows delay
  - plot flows throughput
  - run: show flows
    expect: { bitsPerSecond: '> 9e6' }
