mistake: The provider is made to carry private addresses.
refused: routers isp routes
edits:
  - { replace: "28: gateway }", with: "28: gateway, 192.168.0.0/16: gateway }" }
