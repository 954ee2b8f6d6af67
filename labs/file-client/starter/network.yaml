name: file-client

hosts: { ann: {}, ben: {}, fs1: {}, fs2: {}, names: {} }

lans:
  office: { members: [ann, ben, fs1, fs2, names], delay: 1ms }

systems:
  files:
    groups: { home: fs1, work: fs2 }
    directoryServer: names
    clients: [ann, ben]
    mounts: { /home: home, /mnt/work: work }
    program: client.ts

script:
  - workload files --ops 100
  - check files
