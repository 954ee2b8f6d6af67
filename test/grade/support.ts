import { Marker } from '../../src/grade/marking.ts';
import { readLab } from '../../src/grade/source.ts';
import { folderWith } from '../support/lab.ts';

export const NETWORK = `routers:
  r1:
    routes: {}
  r2:
    routes: { default: r1 }
hosts: [a, b]
lans:
  left: { subnet: 10.0.1.0/24, members: [r1, a] }
  right: { subnet: 10.0.2.0/24, members: [r2, b] }
links:
  - [r1, r2]
`;
export const ROUTED = NETWORK.replace('routes: {}', 'routes: { 10.0.2.0/24: r2 }');

export const ROUTING = {
  'README.md': '# Routing\n',
  'starter/network.yaml': NETWORK,
  'lab.yaml': `title: Routing
keys: [routers r1 routes, hosts a services]
files: ['*.zone']
stages:
  - name: First stage
    checks:
      - id: reach
        title: a reaches b
        points: 2
        hint: Look at r1.
        steps: [wait 1s, { a: ping -c 1 b, expect: { received: 1 } }]
  - name: Questions
    checks:
      - id: way
        title: Which way?
        needs: reach
        steps: 'a: why b'
        answer: { take: request.node }
`,
};
export const SOLVED = { 'network.yaml': ROUTED, 'answers.yaml': 'way: A, r1->r2 -> b\n' };

export const ADDER = 'export default () => ({ add: (a: number, b: number) => a + b });\n';
export const ADDING = {
  'README.md': '# Adding\n',
  'starter/network.yaml': 'hosts:\n  a: { services: { program: add.ts } }\n  b:\nlinks: [[a, b]]\n',
  'starter/add.ts':
    "import type { Host } from 'hoplab/host';\nexport default (host: Host) => ({ add: () => host.name.length });\n",
  'lab.yaml': `title: Adding
keys: [hosts a services]
files: ['*.ts']
budget: 5000
stages:
  - name: All
    checks:
      - { id: sum, title: It adds, steps: [{ a: call add 2 3, expect: { value: 5 } }] }
`,
};

export function markOf(
  lab: Record<string, string>,
  files: Record<string, string | Uint8Array>,
  only?: string[],
) {
  return new Marker(readLab(folderWith(lab)), only).mark({ folder: folderWith(files) });
}

export function within(folder: string, files: Record<string, string | Uint8Array>) {
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
}
