defaults: linux
routers:
  old1:
    startup: [ip addr add 192.168.1.1/24 dev eth0, ip addr add 192.168.100.1/30 dev eth1, systemctl start frr]
    files:
      /etc/frr/daemons: "zebra=yes\nripd=yes\n"
      /etc/frr/frr.conf: |
        router rip
         network 192.168.100.0/24
         redistribute connected
  seam:
    startup: [ip addr add 192.168.100.2/30 dev eth0, ip addr add 10.0.0.1/29 dev eth1, systemctl start frr]
    files:
      /etc/frr/daemons: "zebra=yes\nripd=yes\nospfd=yes\n"
      /etc/frr/frr.conf: |
        router rip
         network eth0
         redistribute ospf metric 2
        router ospf
         network 10.0.0.0/29 area 0
         redistribute rip
  abr:
    startup: [ip addr add 10.0.0.2/29 dev eth0, ip addr add 10.1.0.1/30 dev eth1, systemctl start frr]
    files:
      /etc/frr/daemons: "ospfd=yes\nzebra=yes\n"
      /etc/frr/frr.conf: |
        interface eth1
         ip ospf authentication message-digest
         ip ospf message-digest-key 1 md5 plum
        router ospf
         network 10.0.0.0/29 area 0.0.0.0
         network 10.1.0.0/30 area 0.0.0.1
  leaf:
    startup:
      - ip addr add 10.1.0.2/30 dev eth0
      - ip addr add 10.1.8.1/24 dev eth1
      - systemctl start frr # leaf
    files:
      /etc/frr/daemons: "ospfd=yes\nzebra=yes\nbgpd=no\n"
      /etc/frr/frr.conf: |
        interface eth0
         ip ospf message-digest-key 1 md5 plum
         ip ospf authentication message-digest
        router ospf
         passive-interface eth1
         network 10.1.0.0/16 area 1
hosts:
  clerk: { startup: [ifconfig eth0 192.168.1.10 netmask 255.255.255.0 up, route add default gw 192.168.1.1] }
  dev: { startup: [ip addr add 10.1.8.10/24 dev eth0, ip route add default via 10.1.8.1] }
lans:
  A: { members: { old1: { dev: eth0, ip: none }, clerk: { dev: eth0, ip: none } } }
  B: { members: { old1: { dev: eth1, ip: none }, seam: { dev: eth0, ip: none } } }
  C: { members: { seam: { dev: eth1, ip: none }, abr: { dev: eth0, ip: none } } }
  D: { members: { abr: { dev: eth1, ip: none }, leaf: { dev: eth0, ip: none } } }
  E: { members: { leaf: { dev: eth1, ip: none }, dev: { dev: eth0, ip: none } } }
