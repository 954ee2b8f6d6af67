import type { Feature } from '../../feature/feature.ts';
import { OSPF } from './daemon.ts';
import { MEMBER_OSPF, ROUTER_OSPF, SEGMENT_OSPF } from './settings.ts';

export const ospf: Feature = {
  name: 'ospf',
  settings: [ROUTER_OSPF, SEGMENT_OSPF, MEMBER_OSPF],
  protocols: [OSPF],
};
