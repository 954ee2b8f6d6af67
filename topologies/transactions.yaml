# Deadlock, two-phase commit and lost updates.
# A bank with a server in each of two cities.
#
#   ann, york ── north ──10ms── south ── bath, ben
name: transactions

routers:
  north: { ospf: true }
  south: { ospf: true }

hosts: { ann: {}, ben: {}, york: {}, bath: {} }

lans:
  north-site: { members: [north, ann, york] }
  south-site: { members: [south, ben, bath] }

links:
  - { members: [north, south], delay: 10ms }

systems:
  transactions:
    members: [york, bath]
    scheme: locking-graph
    recovery: intentions

script:
  - wait converged
  - say: Each holds a lock that the other needs. Neither server sees the cycle alone, and the younger gives way.
    view: console
  - ann: txn open --at york
  - ben: txn open --at bath
  - ann: txn write york/a 70
  - ben: txn write bath/b 90
  - ann: txn write bath/b 130 &
  - ben: txn write york/a 110
    expect: { outcome: aborted, cause: deadlock }

  - say: ben's locks are gone, so ann goes on and commits.
    view: messages
  - wait jobs
  - ann: txn close
    expect: { outcome: committed }

  - say: The coordinator dies after asking for the votes. bath has said yes, so it may neither commit nor abort.
    view: map transactions
  - ann: txn open --at york
  - ann: txn write york/a 0
  - ann: txn write bath/b 200
  - ann: txn close &
  - wait 15ms
  - node york crash
  - ben: txn open --at bath
  - ben: txn read bath/b &
    expect: { value: 130 }
  - wait 10s
  - bath: show txn
    expect:
      - { id: ann-2, state: blocked }
      - { id: ben-2, state: waiting, waitsFor: [ann-2] }
  - say: york comes back with no record of a commit, so the answer is abort, and ben reads the old value.
    view: console
  - node york restart
  - wait jobs
  - ben: txn close
  - check transactions

  - say: The same transfers under three schemes, among many accounts and among few.
    view: console
  - run: compare transactions locking-graph multiversion optimistic-concurrent --accounts 40,4 --ops 20
    expect:
      - { scheme: locking-graph, accounts: 4, waits: '> 0', broken: [] }
      - { scheme: multiversion, accounts: 4, aborts: '> 0', broken: [] }
      - { scheme: optimistic-concurrent, accounts: 4, waits: 0, aborts: '> 0', broken: [] }

  - say: With no concurrency control, both add 10 to the same 100, and one update is lost.
    view: console
  - set systems transactions scheme none
  - ann,ben: txn open
  - ann,ben: txn read york/c
    expect: { value: 100 }
  - ann,ben: txn write york/c 110
  - ann,ben: txn close
    expect: { outcome: committed }
  - run: check transactions
    expect: { properties: { serializable: false }, cycle: [{ key: york/c, kind: read-write }] }
