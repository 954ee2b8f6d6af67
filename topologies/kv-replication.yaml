# A replicated key-value store over HTTP.
# A coordinator keeps three copies of every key, in three regions. Real curl can use it:
#   hoplab serve kv-replication --forward 8080=coordinator:8080
name: kv-replication

routers:
  east: { ospf: true }
  west: { ospf: true }
  asia: { ospf: true }

hosts:
  alice:
  bob:
  coordinator:
    services:
      coordinator: { datastores: [d1, d2, d3] }
  d1: { services: { datastore: {} } }
  d2: { services: { datastore: {} } }
  d3: { services: { datastore: {} } }

lans:
  virginia: { members: [east, coordinator, d1, alice] }
  oregon: { members: [west, d2, bob] }
  singapore: { members: [asia, d3] }

links:
  - { members: [east, west], delay: 30ms }
  - { members: [west, asia], delay: 80ms }
  - { members: [east, asia], delay: 100ms }

script:
  - wait converged
  - say: A put is answered once it is queued. A get waits until every replica has it.
    view: messages http
  - alice: put city Paris
    expect: { outcome: ok, latency: "< 5" }
  - alice: get city
    expect: { value: Paris, latency: "> 200" }

  - say: With `loc`, a get names the replica to read. There are only three.
    view: console
  - alice: curl http://coordinator:8080/get?key=city&loc=3
    expect: { status: 200, body: Paris }
  - alice: curl http://coordinator:8080/get?key=city&loc=4
    expect: { status: 400 }

  - say: With a replica down, the key that is being written waits. Other keys are served.
    view: map kv cluster
  - node d3 crash
  - alice: put river Seine
    expect: { outcome: ok }
  - alice: get river
    expect: { outcome: failed }
  - alice: get city
    expect: { value: Paris }

  - say: The put is still in the coordinator's queue.
    view: console
  - coordinator: show coordinator
    expect: { queuedPuts: 1, datastores: [{ name: d3, answering: false }] }

  - say: The queue is on disk, so the put outlives the coordinator too.
    view: messages http
  - node coordinator crash
  - node coordinator restart
  - node d3 restart
  - alice: get river
    expect: { value: Seine }
    within: 20s
  - d3: show datastore
    expect: { entries: [{ key: river, value: Seine }] }

  - say: Clients go on while a link fails and OSPF finds the way round.
    view: map kv cluster
  - after 3s link east-asia down &
  - run: workload --clients 4 --keys 10 --duration 10s
    expect: { ok: "> 50" }
  - check linearizable
  - check durable
