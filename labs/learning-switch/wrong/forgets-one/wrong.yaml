mistake: A port that loses its carrier loses only one of its stations.
fails: [carrier]
edits:
  - file: switch.ts
    replace: forget(({ port }) => port.name === name);
    with: table.delete([...table].find(([, { port }]) => port.name === name)?.[0] ?? '');
