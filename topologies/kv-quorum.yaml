# Quorums, timestamps and vector clocks in a store.
# Three copies of each key, in three regions. A read needs two of them, and so does a write.
name: kv-quorum

routers:
  east: { ospf: true }
  west: { ospf: true }
  asia: { ospf: true }

hosts:
  alice:
  bob: { clock: { offset: -5s } }
  s1:
  s2:
  s3:

lans:
  virginia: { members: [east, s1, alice] }
  oregon: { members: [west, s2] }
  singapore: { members: [asia, s3, bob] }

links:
  - { members: [east, west], delay: 30ms }
  - { members: [west, asia], delay: 80ms }
  - { members: [east, asia], delay: 100ms }

systems:
  quorum: { members: [s1, s2, s3], n: 3, r: 2, w: 2 }

script:
  - wait converged
  - say: Any two replicas overlap any other two, so one may be down. s3 misses the write and s1 the read.
    view: map quorum values city
  - node s3 crash
  - alice: put city Paris
    expect: { outcome: ok }
  - node s3 restart
  - wait converged
  - node s1 crash
  - bob: get city
    expect: { value: Paris }
  - s3: show quorum
    expect: { entries: [{ key: city, value: Paris }] }

  - say: With two down there is no quorum.
    view: map quorum values city
  - node s2 crash
  - bob: get city
    expect: { outcome: failed }

  - say: With both back, many clients at once still see one order of writes.
    view: console
  - node s1 restart
  - node s2 restart
  - wait converged
  - workload --duration 3s --keys 2
  - check linearizable

  - say: Let timestamps settle conflicts. bob's clock is slow, so his later write is lost.
    view: map quorum values river
  - set systems quorum conflicts timestamp
  - wait 5s
  - alice: put river Seine
  - bob: put river Loire
    expect: { outcome: ok }
  - bob: get river
    expect: { value: Seine }

  - say: The checker finds the write that was acknowledged and then lost.
    view: console
  - run: check durable
    expect: { verdict: invalid }

  - say: Vector clocks keep both writes, and a read returns both.
    view: map quorum values cart
  - set systems quorum conflicts siblings
  - wait 5s
  - alice: put cart milk
  - bob: put cart eggs
  - alice: get cart
    expect: { siblings: [milk, eggs] }

  - say: alice has read both, so her next write replaces both.
    view: map quorum values cart
  - alice: put cart milk+eggs
  - bob: get cart
    expect: { value: milk+eggs }

  - say: With R = W = 1 the nearest replica answers at once, and may be behind.
    view: map quorum values news
  - set systems quorum r 1
  - set systems quorum w 1
  - wait 5s
  - "alice,bob: get news"
  - alice: put news today
    expect: { outcome: ok, latency: "< 5" }
  - bob: get news
    expect: { outcome: ok, value: null }
