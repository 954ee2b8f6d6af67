title: Write the client module of a stateless file service
track: distributed-systems
order: 310

files: [client.ts, "names*.ts", lib/*.ts]

vary:
  C: { shuffle: [ann, ben] }
  PLACE: [{ DIR: /home, SERVER: fs1 }, { DIR: /mnt/work, SERVER: fs2 }]
  FILE: word
  ONE: word
  TWO: word
  THREE: word
  SIZE: { from: 16400, to: 21000 }
  OUTAGE: { from: 40, to: 50 }

stages:
  - name: Open files
    checks:
      - id: shared
        title: What one host writes is on the file server, and the other reads it
        points: 2
        hint: Mode w empties the file. One request carries at most TRANSFER bytes. The writer then crashes, so the server must have it all.
        steps:
          - __C1__: write __DIR__/__FILE__ __ONE__ --size __SIZE__
          - __C1__: write __DIR__/other a long text that goes
          - __C1__: write __DIR__/other __TWO__
          - node __C1__ crash
          - record messages
          - __C2__: cat __DIR__/__FILE__ --at 8184 --size 16
            expect: { text: __ONE____ONE__ }
          - __C2__: cat __DIR__/__FILE__
            expect: { size: __SIZE__ }
          - __C2__: cat __DIR__/other
            expect: { text: __TWO__ }
          - run: show sent --from __SERVER__ --to __C2__
            expect: { bytes: ">= __SIZE__" }
      - id: through
        title: A write has reached the server when it returns, before any close
        needs: shared
        hint: The writer crashes with the file still open. Send each write at once, and wait for the answer.
        steps:
          - __C1__: file open __DIR__/__FILE__ w
          - __C1__: file write 3 __ONE__
          - node __C1__ crash
          - __C2__: cat __DIR__/__FILE__
            expect: { text: __ONE__ }
      - id: descriptors
        title: Each descriptor has its own position, and sees at once what another on its host wrote
        needs: shared
        hint: In mode a, each write goes to where the file ends now on the server. Your own write, or an open in mode w, makes what you have cached of the file old.
        steps:
          - __C2__: write __DIR__/__FILE__ __ONE__
          - __C1__: file open __DIR__/__FILE__ r
          - __C1__: file open __DIR__/__FILE__ a
          - __C1__: file open __DIR__/__FILE__ r+
          - __C1__: file read 3 100
            expect: { text: __ONE__ }
          - __C1__: file seek 5 8
          - __C1__: file write 5 __TWO__
          - __C1__: file read 3 100
            expect: { text: __TWO__ }
          - __C2__: write __DIR__/__FILE__ __ONE__ --append
          - __C1__: file write 4 __THREE__
          - __C2__: cat __DIR__/__FILE__
            expect: { text: __ONE____TWO____ONE____THREE__ }
          - __C1__: file seek 3 0
          - __C1__: file read 3 8
          - __C1__: file open __DIR__/__FILE__ w
          - __C1__: file read 3 8
            expect: { text: "" }
      - id: position
        title: Random calls give the answers of Unix
        points: 2
        needs: descriptors
        seeds: 2
        varySeed: true
        hint: The first call that differs is named. Mind a write in mode r, a read in mode a, and a read at or past the end.
        steps:
          - workload files --ops 120 --think 0
          - check files
  - name: Restarts
    checks:
      - id: restart
        title: A restart of either server goes unnoticed
        points: 3
        needs: shared
        faults:
          - [node __SERVER__ crash, after __OUTAGE__s node __SERVER__ restart &]
          - [node names crash, after __OUTAGE__s node names restart &]
        setup: ["__C1__: write __DIR__/__FILE__ __ONE__"]
        hint: Every request may be repeated without harm. Keep asking for `timeout`.
        steps:
          - __C1__: write __DIR__/__FILE__ __TWO__ --append
          - __C2__: cat __DIR__/__FILE__
            expect: { text: __ONE____TWO__ }
  - name: The cache
    checks:
      - id: cached
        title: A file that has not changed is not fetched again
        points: 3
        needs: shared
        hint: Keep the blocks of every file after a close or after `freshness`, for as long as the version stays the same.
        steps:
          - __C1__: write __DIR__/__FILE__ __ONE__ --size __SIZE__
          - __C1__: write __DIR__/other __TWO__
          - __C2__: file open __DIR__/__FILE__
          - __C2__: file read 3 __SIZE__
          - wait 4s
          - record messages
          - __C2__: file seek 3 0
          - __C2__: file read 3 100
          - &little { run: "show sent --from fs1,fs2 --to __C2__", expect: { bytes: "< 2000" } }
          - __C2__: file close 3
          - __C2__: cat __DIR__/other
          - wait __OUTAGE__s
          - wait 1m
          - record messages
          - __C2__: cat __DIR__/__FILE__
            expect: { size: __SIZE__, text: { contains: __ONE____ONE__ } }
          - *little
      - id: fresh
        title: An open sees every earlier write
        points: 2
        needs: cached
        hint: Check the version at each open, however young the copy is. The size may be the same as before. The version that your own write returns may also cover another host's write.
        steps:
          - __C1__: file open __DIR__/large w
          - __C1__: file write 3 __ONE__ --size 8200
          - __C2__: file open __DIR__/large r+
          - __C2__: file read 3 8
          - __C1__: file seek 3 0
          - __C1__: file write 3 __TWO__
          - __C2__: file seek 3 8192
          - __C2__: file write 3 __THREE__
          - __C2__: cat __DIR__/large --size 8
            expect: { text: __TWO__ }
          - __C1__: write __DIR__/__FILE__ __ONE__
          - __C2__: cat __DIR__/__FILE__
          - __C1__: write __DIR__/__FILE__ __TWO__
          - __C2__: cat __DIR__/__FILE__
            expect: { text: __TWO__ }
      - id: expires
        title: A file that stays open is stale for no longer than `freshness`
        points: 2
        needs: cached
        setup: ["__C1__: write __DIR__/__FILE__ __ONE____ONE____ONE__"]
        hint: Note when you last asked the server for the version, and ask again before a read if that is too long ago.
        steps:
          - __C2__: file open __DIR__/__FILE__
            expect: { descriptor: 3 }
          - __C2__: file read 3 8
          - __C1__: write __DIR__/__FILE__ __TWO____TWO____THREE__
          - wait 2s
          - __C2__: file read 3 8
          - wait 1100ms
          - __C2__: file read 3 8
            expect: { text: __THREE__ }

  - name: Safety
    checks:
      - id: safe
        title: No run loses a write, or reads what is too old
        points: 6
        needs: [through, position, fresh, expires]
        hint: A cache that gives wrong data is worse than none.
