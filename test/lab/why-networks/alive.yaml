defaults: linux
routers:
  ka:
    startup: [ip addr add 10.7.0.2/24 dev eth0, ip addr add 10.8.0.2/24 dev eth1, systemctl start keepalived]
    files:
      /etc/keepalived/keepalived.conf: |
        vrrp_instance IN {
          interface eth0
          virtual_router_id 7
          priority 150
          virtual_ipaddress {
            10.7.0.1/24
          }
        }
        vrrp_instance OUT {
          interface eth1
          virtual_router_id 8
          priority 150
          virtual_ipaddress {
            10.8.0.1/24
          }
        }
  kb:
    startup: [ip addr add 10.7.0.3/24 dev eth0, ip addr add 10.8.0.3/24 dev eth1, service keepalived start]
    files:
      /etc/keepalived/keepalived.conf: |
        vrrp_instance IN {
          interface eth0
          virtual_router_id 7
          virtual_ipaddress {
            10.7.0.1/24 dev eth0
          }
        }
        vrrp_instance OUT {
          interface eth1
          virtual_router_id 8
          virtual_ipaddress {
            10.8.0.1/24
          }
        }
hosts:
  desk: { startup: [ip addr add 10.7.0.50/24 dev eth0, ip route add default via 10.7.0.1] }
  erp: { startup: [ip addr add 10.8.0.9/24 dev eth0, ip route add default via 10.8.0.1] }
lans:
  A: { members: { ka: { dev: eth0, ip: none }, kb: { dev: eth0, ip: none }, desk: { dev: eth0, ip: none } } }
  B: { members: { ka: { dev: eth1, ip: none }, kb: { dev: eth1, ip: none }, erp: { dev: eth0, ip: none } } }
