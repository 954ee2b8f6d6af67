mistake: A release is announced by a plain socket, which `show messages` does not see.
fails: [thrifty]
edits:
  - { file: lock.ts, replace: "  let clock = 0;\n", with: "  let clock = 0;\n  const socket = host.udp.open({ port: 9, receive() {} });\n" }
  - { file: lock.ts, replace: "      mine = undefined;\n", with: "      mine = undefined;\n      for (const other of others) socket.send(other, 9, 'release');\n" }
