import type { Feature } from '../../feature/feature.ts';
import { checkBgp } from './check.ts';
import { COMMANDS } from './commands.ts';
import { BGP_SETTING } from './settings.ts';
import { BGP } from './speaker.ts';

export const bgp: Feature = {
  name: 'bgp',
  settings: [BGP_SETTING],
  check: checkBgp,
  protocols: [BGP],
  commands: COMMANDS,
};
