import { setRow } from '../../feature/config.ts';
import type { Feature } from '../../feature/feature.ts';
import { type Call, Refused } from '../../feature/utility.ts';
import { ADVERTISEMENTS } from '../../protocols/ra/tables.ts';
import { originOf, replaceRows, tellLacking, startUnlessFaulty } from '../isc/daemon.ts';
import { optionsOf } from '../shell/utilities/common.ts';
import { readRadvdConf } from './radvd-conf.ts';

const RADVD_CONF = '/etc/radvd.conf';

function start(call: Call, path = RADVD_CONF, onlyChecks = false): number {
  const file = call.readFile(path);
  if (!file) throw new Refused(`radvd: can't open ${path}: No such file or directory`);
  return startUnlessFaulty(call, 'radvd', () => {
    const interfaces = readRadvdConf(file, (place, what) => tellLacking(call, place, what));
    if (onlyChecks) return;
    const edits = interfaces.map(({ row, place }) => setRow(ADVERTISEMENTS, row.dev, row, originOf(place)));
    replaceRows(call, [ADVERTISEMENTS], edits);
  });
}

/** The router advertisement daemon. */
export const radvd: Feature = {
  name: 'radvd',
  services: [
    {
      names: ['radvd'],
      summary: 'IPv6 router advertisements',
      isActive: ({ config }) =>
        [...config.rows(ADVERTISEMENTS).values()].some(({ enabled }) => enabled === undefined),
      start: (call) => start(call),
      reload: (call) => start(call),
      stop: (call) => replaceRows(call, [ADVERTISEMENTS]),
    },
  ],
  utilities: [
    {
      names: ['radvd'],
      summary: 'send router advertisements as radvd.conf says',
      example: 'r1: radvd -C /etc/radvd.conf',
      run(call) {
        const options = optionsOf(call, 'cnC:d:l:m:p:u:', {
          config: 'C',
          configtest: 'c',
          nodaemon: 'n',
          logmethod: 'm',
        });
        return start(call, options.value('C'), options.has('c'));
      },
    },
  ],
};
