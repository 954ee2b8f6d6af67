import { parseArgs } from 'node:util';
import { deleteRow, type Edit } from '../../feature/config.ts';
import type { Feature } from '../../feature/feature.ts';
import { type Call, Refused } from '../../feature/utility.ts';
import type { LiveNode } from '../../feature/world.ts';
import { KEEPALIVED_CONF, VIRTUAL_ROUTERS } from '../../protocols/vrrp/tables.ts';
import { readStatements } from './blocks.ts';
import { InstanceReader } from './instances.ts';

function removals({ config }: LiveNode): Edit[] {
  return [...config.rows(VIRTUAL_ROUTERS)].flatMap(([key, { instance }]) =>
    instance === undefined ? [] : deleteRow(VIRTUAL_ROUTERS, key),
  );
}

/** The instances that stay as they are go on undisturbed. */
function load(call: Call, path = KEEPALIVED_CONF): number {
  const file = call.readFile(path);
  if (!file) throw new Refused(`keepalived: Unable to find configuration file ${path}`);
  const edits = new InstanceReader(call).read(readStatements(file));
  if (edits) call.apply([...removals(call.node), ...edits]);
  return edits ? 0 : 1;
}

function run(call: Call): number {
  const options = { 'use-file': { type: 'string', short: 'f' } } as const;
  const path = parseArgs({ args: [...call.args], options, strict: false }).values['use-file'];
  return load(call, typeof path === 'string' ? path : undefined);
}

function stop(call: Call): void {
  call.apply(removals(call.node));
  call.node.settle();
}

export const keepalived: Feature = {
  name: 'keepalived',
  utilities: [
    {
      names: ['keepalived'],
      summary: 'start the virtual routers of keepalived.conf',
      example: 'r1: keepalived',
      run,
    },
  ],
  services: [
    {
      names: ['keepalived'],
      summary: 'Keepalive Daemon (LVS and VRRP)',
      isActive: (node) => removals(node).length > 0,
      start: (call) => load(call),
      reload: (call) => load(call),
      stop,
    },
  ],
};
