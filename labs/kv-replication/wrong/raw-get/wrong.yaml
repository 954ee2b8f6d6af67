mistake: A get's key goes into the URL as it is.
fails: [loc]
edits:
  - file: coordinator.ts
    replace: "ask(store, '/get', { key })"
    with: "http.request(`http://${store}:8080/get?key=${key}`).then(({ body }) => body)"
