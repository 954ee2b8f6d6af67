# README.md has the map and the task.
name: subnetting

routers:
  core:
    routes:
      default: isp
  annex:
    routes: { default: core }
  isp:
    routes: { 10.__NET__.0.0/23: core }

hosts: [sam, tess, inkjet, scope, cam, ledger, payroll, tape, web]

lans:
  # These subnets are placeholders, outside the college's block.
  students:
    subnet: 172.16.1.0/29
    members: [core, sam]
  staff:
    subnet: 172.16.2.0/29
    members: [core, tess]
  printers:
    subnet: 172.16.3.0/29
    members: [core, inkjet]
  lab:
    subnet: 172.16.4.0/29
    members: [annex, scope]
  cameras:
    subnet: 172.16.5.0/29
    members: [annex, cam]

  # The old building.
  accounts:
    subnet: 192.168.7.0/24
    members: { core: 192.168.7.65, ledger: 192.168.7.70, payroll: 192.168.7.95 }
  archive:
    subnet: 192.168.7.0/24
    members: { core: 192.168.7.129, tape: 192.168.7.142 }

  internet:
    subnet: 198.51.100.0/24
    members: [isp, web]

links:
  - { members: [core, annex], subnet: 172.16.6.0/29 }
  - { members: [isp, core], subnet: 203.0.113.0/30 }

# The script is yours: `hoplab run network.yaml` runs it, and the grader does not.
script:
  - core: show route
  - sam: why web
