mistake: A put waits for the latest get, and not for those before it.
fails: [arrival]
edits:
  - file: coordinator.ts
    replace: "Promise.all([line.everything, answer.catch(ignoreHostError)])"
    with: "answer.catch(ignoreHostError)"
