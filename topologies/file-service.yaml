# A remote file service with stateless servers.
# Two file servers and a directory server, mounted by two clients across a WAN.
#
#   alice, bob ── west ──5ms── east ── fs1, fs2, names
name: file-service

routers:
  west: { routes: { 0.0.0.0/0: 10.9.0.2 } }
  east: { routes: { 0.0.0.0/0: 10.9.0.1 } }

hosts: { alice: {}, bob: {}, fs1: {}, fs2: {}, names: {} }

lans:
  office: { members: [west, alice, bob] }
  servers: { members: [east, fs1, fs2, names] }

links:
  - { name: wan, subnet: 10.9.0.0/30, members: { west: 10.9.0.1, east: 10.9.0.2 }, delay: 5ms }

systems:
  files:
    groups: { home: fs1, projects: fs2 }
    directoryServer: names
    clients: [alice, bob]
    lifetime: 1m

script:
  - say: On alice's own disk, with a cold cache, four names cost four inodes and four directories.
    view: console
  - alice: mkdir -p /usr/share/dict
  - alice: write /usr/share/dict/words aardvark
  - alice: clear file caches
  - alice: namei /usr/share/dict/words
    expect: { inodes: 4, directories: 4 }

  - say: A file may have several names, and another disk may be mounted.
    view: console
  - alice: ln /usr/share/dict/words /words
  - alice: stat /words
    expect: { links: 2 }
  - alice: mkfs usb
  - alice: mkdir /mnt
  - alice: mount usb /mnt
  - alice: mount
    expect: [{ path: /mnt, source: usb }, { path: /home, source: "home:/" }]

  - say: Both clients see the same remote files.
    view: map files
  - alice: write /home/plan first second
  - bob: stat /home/plan
    expect: { size: 12, server: fs1 }

  - say: The open file is bob's to remember, so he does not notice that the server restarts.
    view: console
  - bob: file open /home/plan r+
  - bob: file read 3 6
  - node fs1 crash
  - after 2s node fs1 restart &
  - bob: file write 3 latest
  - bob: file close 3
  - alice: cat /home/plan
    expect: { text: first latest }

  - say: A file with no name is not renewed, and is collected.
    view: console
  - alice: write /projects/kept yes
  - alice: write /projects/draft no
  - alice: rm /projects/draft
  - fs2: show ufids
    expect: { length: 3 }
  - wait 100s
  - fs2: show ufids
    expect: { length: 2 }

  - say: Random calls agree with a model while the servers crash.
    view: map files
  - chaos 10s --faults crashes --nodes fs1,fs2,names &
  - run: workload files --ops 100 --think 200ms
    expect: { ok: 100 }
  - wait jobs
  - check files
