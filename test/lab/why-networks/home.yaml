defaults: linux
routers:
  box:
    startup: |
      ifconfig eth0 192.168.0.1/24 up
      ifconfig eth1 10.0.0.1/30 up
      ifconfig eth2 81.0.0.2/30 up
      route add -net 192.168.7.0/24 gw 10.0.0.2
      route add default gw 81.0.0.1
      iptables -t nat -A POSTROUTING -s 192.168.0.0/16 -o eth2 -j SNAT --to-source 81.0.0.2
      iptables -A INPUT -i eth2 -m state --state NEW -j DROP
      systemctl start dnsmasq
    files:
      /etc/dnsmasq.conf: |
        no-resolv
        server=82.0.0.53
        dhcp-range=192.168.0.50,192.168.0.99,12h
  garage:
    startup: |
      ifconfig eth0 10.0.0.2/30 up
      ifconfig eth1 192.168.7.1/24 up
      route add default gw 10.0.0.1
  net:
    startup: [ifconfig eth0 81.0.0.1/30 up, ifconfig eth1 82.0.0.1/24 up]
hosts:
  tv: { startup: [dhclient eth0] }
  saw:
    startup: [ifconfig eth0 192.168.7.5/24 up, route add default gw 192.168.7.1]
    files: { /etc/resolv.conf: nameserver 192.168.0.1 }
  auth:
    startup: [ifconfig eth0 82.0.0.53/24 up, route add default gw 82.0.0.1, systemctl start named, systemctl start nginx]
    files:
      /etc/bind/named.conf.local: |
        zone "flix.test" { type master; file "/etc/bind/db.flix"; };
      /etc/bind/db.flix: |
        $TTL 60
        @ IN SOA ns root 1 3600 60 86400 5
        @ IN NS ns
        ns IN A 82.0.0.53
        www IN CNAME ns
lans:
  A: { members: { box: { dev: eth0, ip: none }, tv: { dev: eth0, ip: none } } }
  B: { members: { box: { dev: eth1, ip: none }, garage: { dev: eth0, ip: none } } }
  C: { members: { garage: { dev: eth1, ip: none }, saw: { dev: eth0, ip: none } } }
  D: { members: { box: { dev: eth2, ip: none }, net: { dev: eth0, ip: none } } }
  E: { members: { net: { dev: eth1, ip: none }, auth: { dev: eth0, ip: none } } }
