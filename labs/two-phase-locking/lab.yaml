title: Keep a bank's books right, by strict two-phase locking
track: distributed-systems
prerequisites: [mutex]
order: 300

files: [locks.ts, lib/*.ts]

vary:
  T: { shuffle: [ann, ben, cat, dan] }
  A: word
  B: word
  C: word
  D: word
  N: { from: 200, to: 999 }
  LONG: { from: 20, to: 30 }

setup:
  - ann,ben,cat,dan: txn open

stages:
  - name: Locks
    checks:
      - id: exclusive
        title: A written item is locked until its writer ends, and other items are not
        hint: Keep each waiting request's `resolve`, and call it from `releaseAll`.
        explain: ['bank: show txn']
        steps:
          - __T1__: txn write __A__ __N__
          - __T2__: txn read __A__ &
            expect: { value: __N__ }
          - __T3__: txn write __B__ 2
            expect: { outcome: open, latency: '< 100' }
          - wait 500ms
          - __T1__: txn close
          - wait 100ms
          - __T2__: txn close
            expect: { outcome: committed }
      - id: writers
        title: A writer waits for another, and all of a transaction's locks go when it ends
        needs: exclusive
        hint: An exclusive lock conflicts with every other. `releaseAll` must serve the queue of each item that was held.
        explain: ['bank: show txn']
        steps:
          - __T1__: txn write __A__ __N__
          - __T1__: txn write __B__ __N__
          - __T2__: txn write __A__ 2 &
            expect: { outcome: open, latency: '> 300 < 1000' }
          - __T3__: txn write __B__ 2 &
            expect: { outcome: open, latency: '> 300 < 1000' }
          - wait 400ms
          - __T1__: txn abort
      - id: readers
        title: Readers share an item, and a writer waits for all of them to end
        points: 2
        needs: exclusive
        hint: A lock may have several holders. Each keeps it until `releaseAll`.
        explain: ['bank: show txn']
        steps:
          - __T1__,__T2__: txn read __A__
            expect: { value: 100, latency: '< 100' }
          - __T3__: txn write __A__ __N__ &
            expect: { outcome: open, latency: '> 500' }
          - wait 300ms
          - __T1__: txn close
          - wait 300ms
          - __T2__: txn abort
          - wait 100ms
          - __T3__: txn close
            expect: { outcome: committed }
      - id: own
        title: A transaction never waits for itself, and never weakens its own lock
        needs: exclusive
        hint: A sole reader may become the writer. A writer that reads is still the writer.
        explain: ['bank: show txn']
        steps:
          - __T1__: txn read __A__
          - __T1__: txn write __A__ __N__
            expect: { outcome: open }
          - __T1__: txn read __A__
            expect: { value: __N__ }
          - __T2__: txn read __A__ &
            expect: { value: __N__ }
          - wait 300ms
          - __T1__: txn close
      - id: shared-promotion
        title: A reader that wants to write waits for the other readers
        needs: readers
        hint: Holding the shared lock is not enough to write. No one else may hold it. Once it is granted, the lock is exclusive.
        explain: ['bank: show txn']
        steps:
          - __T1__,__T2__: txn read __A__
          - __T1__: txn write __A__ __N__ &
            expect: { outcome: open, latency: '> 300 < 1000' }
          - wait 400ms
          - __T2__: txn close
          - wait 100ms
          - __T3__: txn read __A__ &
            expect: { value: __N__ }
          - wait 100ms
          - __T1__: txn close
  - name: Queues
    checks:
      - id: order
        title: A new reader does not overtake a waiting writer, and waiting readers go on together
        points: 2
        needs: readers
        hint: A request is also held up by those ahead of it in the queue, also after a release. One release may let several in.
        explain: ['bank: show txn']
        steps:
          - __T1__,__T4__: txn read __A__
          - __T2__: txn write __A__ __N__ &
          - wait 100ms
          - __T3__: txn read __A__ &
            expect: { value: __N__, latency: '< 1000' }
          - wait 100ms
          - __T4__: txn close
          - __T4__: txn open
          - __T4__: txn read __A__ &
            expect: { value: __N__, latency: '< 1000' }
          - wait 100ms
          - __T1__: txn close
          - wait 100ms
          - __T2__: txn close
      - id: turns
        title: Writers get the lock in the order in which they asked
        needs: [readers, writers]
        hint: A new request goes to the back of the queue.
        explain: ['bank: show txn']
        steps:
          - __T1__: txn read __A__
          - __T2__: txn write __A__ __N__ &
            expect: { outcome: open, latency: '< 600' }
          - wait 100ms
          - __T3__: txn write __A__ 2 &
            expect: { outcome: open, latency: '> 600' }
          - wait 100ms
          - __T1__: txn close
          - wait 800ms
          - __T2__: txn abort
      - id: promotion
        title: A reader that wants to write, or to read again, goes ahead of the queue
        needs: readers
        hint: __T2__ is waiting for __T1__'s shared lock. What happens if __T1__ queues behind __T2__? The same holds when there are other readers.
        explain: ['bank: show txn']
        steps:
          - __T1__: txn read __A__
          - __T2__: txn write __A__ 2 &
            expect: { outcome: open }
          - wait 100ms
          - __T1__: txn write __A__ __N__
            expect: { outcome: open, latency: '< 100' }
          - __T1__: txn close
          - wait 100ms
          - __T3__,__T4__: txn read __B__
          - __T2__: txn write __B__ 2 &
            expect: { outcome: open }
          - wait 100ms
          - __T3__: txn read __B__
            expect: { value: 100, latency: '< 100' }
          - __T3__: txn write __B__ __N__ &
            expect: { outcome: open, latency: '< 300' }
          - wait 100ms
          - __T4__: txn close
          - wait 100ms
          - __T3__: txn close
      - id: withdrawn
        title: A transaction that aborts while it waits leaves the queue, and gives up its locks
        needs: readers
        hint: '`releaseAll` must also remove its request, and then look at those behind it. They may still conflict with a holder.'
        explain: ['bank: show txn']
        steps:
          - __T1__: txn read __A__
          - __T2__: txn write __B__ __N__
          - __T2__: txn write __A__ __N__ &
          - wait 100ms
          - __T3__: txn read __A__ &
            expect: { value: 100, latency: '< 200' }
          - __T4__: txn read __B__ &
            expect: { value: 100, latency: '< 200' }
          - wait 100ms
          - __T2__: txn abort
          - wait 200ms
          - __T1__: txn write __C__ __N__
          - __T3__: txn write __C__ 2 &
          - wait 100ms
          - __T4__: txn read __C__ &
            expect: { value: __N__ }
          - wait 100ms
          - __T3__: txn abort
          - wait 100ms
          - __T1__: txn close
  - name: Deadlock
    checks:
      - id: pair
        title: Of two readers that both want to write, the second is refused
        needs: readers
        hint: Before a request waits, follow the wait-for edges from it. Refuse it if they lead back.
        explain: ['bank: show txn']
        steps:
          - __T1__,__T2__: txn read __A__
          - __T1__: txn write __A__ 110 &
            expect: { outcome: open }
          - wait 100ms
          - __T2__: txn write __A__ 120
            expect: { cause: deadlock, latency: '< 100' }
      - id: ring
        title: A cycle of three is found, also one that passes through a queue
        points: 2
        needs: pair
        hint: __T3__ conflicts with no holder of the item. But __T2__ is ahead in the queue, and waits for __T1__.
        explain: ['bank: show txn']
        steps:
          - __T1__: txn read __A__
          - __T3__: txn write __B__ __N__
          - __T2__: txn write __A__ __N__ &
            expect: { outcome: open }
          - wait 100ms
          - __T3__: txn read __A__ &
            expect: { value: __N__ }
          - wait 100ms
          - __T1__: txn read __B__
            expect: { cause: deadlock, latency: '< 100' }
          - wait 100ms
          - __T2__: txn close
      - id: long-ring
        title: A cycle of four is found, and the others go on
        needs: pair
        hint: Follow the edges as far as they go. Refuse the request that closes the cycle, and no other.
        explain: ['bank: show txn']
        steps:
          - __T1__: txn write __A__ __N__
          - __T2__: txn write __B__ __N__
          - __T3__: txn write __C__ __N__
          - __T4__: txn write __D__ __N__
          - __T1__: txn read __B__ &
            expect: { value: __N__ }
          - __T3__: txn read __D__ &
            expect: { value: 100 }
          - wait 100ms
          - __T2__: txn read __C__ &
            expect: { value: __N__ }
          - wait 100ms
          - __T4__: txn read __A__
            expect: { cause: deadlock, latency: '< 100' }
          - wait 100ms
          - __T3__: txn close
          - wait 100ms
          - __T2__: txn close
      - id: any-reader
        title: A cycle is found whichever of several readers it passes through
        needs: pair
        hint: A writer waits for every holder of a shared lock, so follow all of its edges.
        explain: ['bank: show txn']
        steps:
          - __T1__: txn read __A__
          - __T2__: txn read __A__
          - __T3__: txn read __A__
          - __T4__: txn write __B__ __N__
          - __T4__: txn write __A__ __N__ &
            expect: { outcome: open }
          - wait 100ms
          - __T2__: txn read __B__
            expect: { cause: deadlock, latency: '< 100' }
          - __T1__,__T3__: txn close
      - id: patience
        title: A long wait that is no deadlock is left alone
        needs: pair
        hint: Neither a timeout nor two paths to the same transaction show a cycle.
        explain: ['bank: show txn']
        steps:
          - __T1__: txn write __A__ __N__
          - __T2__,__T3__: txn read __B__
          - __T2__,__T3__: txn read __A__ &
            expect: { value: __N__ }
          - wait 100ms
          - __T4__: txn write __B__ 2 &
            expect: { outcome: open }
          - wait __LONG__s
          - __T1__: txn close
          - wait 100ms
          - __T2__,__T3__: txn close
      - id: bank
        title: The bank's transfers are serializable, and its total is kept
        points: 2
        needs: pair
        seeds: 2
        hint: If transactions hang, some release does not serve the queue, or some cycle is missed.
        explain: ['bank: show txn']
        steps:
          - ann,ben,cat,dan: txn abort
          - run: workload bank --accounts 5 --ops 30 --think 10ms
            expect: { ok: '>= 8', seconds: '< 10' }
          - check transactions

  - name: Safety
    checks:
      - id: safe
        title: No run lets two transactions into conflict
        points: 11
        needs: [writers, readers, own, shared-promotion]
        hint: Locks that let one conflict through do not make transactions serializable.
