import type { Feature } from '../../feature/feature.ts';
import { checkBgp } from './check.ts';
import { COMMANDS } from './commands.ts';
import { explainLoss } from './explain.ts';
import { OVERLAYS } from './overlays.ts';
import { WAIT_ROUNDS } from './rounds.ts';
import { BGP_SETTING } from './settings.ts';
import { BGP } from './speaker.ts';

export const bgp: Feature = {
  name: 'bgp',
  settings: [BGP_SETTING],
  check: checkBgp,
  protocols: [BGP],
  commands: [...COMMANDS, WAIT_ROUNDS],
  explain: explainLoss,
  overlays: OVERLAYS,
};
