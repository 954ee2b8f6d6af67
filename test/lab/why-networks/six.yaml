routers:
  attic: { ospf: { routerId: 1.1.1.1 } }
  hall: { ospf: { routerId: 2.2.2.2, defaultRoute: true }, routes: { '::/0': '2001:db8:f::1' } }
  telco: { routes: { '2001:db8:a0::/44': '2001:db8:f::2' } }
hosts:
  phone: {}
  nas: { gateway: '2001:db8:a2::1' }
  cdn: { services: { http: {} } }
lans:
  wifi: { subnet: '2001:db8:a1::/64', members: { attic: { ip: '2001:db8:a1::1', ra: { interval: 30s } }, phone: slaac } }
  wired: { subnet: '2001:db8:a2::/64', members: { hall: '2001:db8:a2::1', nas: '2001:db8:a2::5' } }
  world: { subnet: '2001:db8:c::/64', members: { telco: '2001:db8:c::1', cdn: '2001:db8:c::80' } }
links:
  - { name: stairs, subnet: '2001:db8:a0::/64', members: [attic, hall] }
  - { name: fibre, subnet: '2001:db8:f::/64', ospf: false, members: { telco: '2001:db8:f::1', hall: '2001:db8:f::2' } }
