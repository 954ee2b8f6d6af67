// How a port of the rapid spanning tree comes to forward or to block in its role (IEEE 802.1D-2004 §17.29).
import type { Times } from '../../../wire/bpdu.ts';
import { type RapidPort, seconds } from './rapid-port.ts';

interface Siblings {
  /** All the ports of the bridge. */
  readonly members: readonly RapidPort[];
  readonly times: Times;
}

function stepDelay({ rapid }: RapidPort, { hello, forwardDelay }: Times): number {
  return seconds(rapid ? hello : forwardDelay);
}

/** Agrees to a proposal once no other port could close a loop. */
function answerProposal(member: RapidPort, { members }: Siblings): boolean {
  if (member.proposed && !member.agree) {
    for (const other of members) other.sync = true;
    member.proposed = false;
    return true;
  }
  if (member.agree ? !member.proposed : !members.every(({ synced, role }) => synced || role === 'root'))
    return false;
  member.proposed = member.sync = false;
  member.agree = member.hasNews = true;
  return true;
}

function advance(member: RapidPort, times: Times): true {
  member.forward = member.learn;
  member.learn = true;
  member.timers.forward = member.forward ? 0 : stepDelay(member, times);
  return true;
}

function stepRoot(member: RapidPort, bridge: Siblings): boolean {
  const { members, times } = bridge;
  const { timers } = member;
  timers.recentRoot = seconds(times.forwardDelay);
  if (answerProposal(member, bridge)) return true;
  if (member.forward) {
    member.reRoot = false;
    return false;
  }
  if (!member.reRoot) {
    for (const other of members) other.reRoot = true;
    return true;
  }
  const isOnlyRoot = members.every((other) => other === member || other.timers.recentRoot === 0);
  return (timers.forward === 0 || (isOnlyRoot && timers.recentBackup === 0)) && advance(member, times);
}

function stepDesignated(member: RapidPort, { times }: Siblings): boolean {
  const { timers, edge, agreed, learn, forward, sync, synced } = member;
  if (!forward && !agreed && !member.proposing && !edge) {
    member.proposing = member.hasNews = true;
    return true;
  }
  if (synced ? sync : !learn || agreed || edge) {
    timers.recentRoot = 0;
    member.synced = true;
    member.sync = false;
    return true;
  }
  member.reRoot &&= timers.recentRoot > 0;
  if ((sync || member.reRoot || member.disputed) && !edge && learn) {
    member.learn = member.forward = member.disputed = false;
    timers.forward = stepDelay(member, times);
    return true;
  }
  if (forward || sync || member.reRoot || !(timers.forward === 0 || agreed || edge)) return false;
  advance(member, times);
  if (member.forward) Object.assign(member, { agreed: member.rapid, proposing: false });
  return true;
}

function stepBlocked(member: RapidPort, bridge: Siblings): boolean {
  const { timers } = member;
  const wasInUse = member.learn || !member.synced || timers.recentRoot > 0;
  member.learn = member.forward = member.sync = member.reRoot = false;
  member.synced = true;
  timers.forward = stepDelay(member, bridge.times);
  timers.recentRoot = 0;
  if (member.role === 'backup') timers.recentBackup = 2 * seconds(bridge.times.hello);
  return wasInUse || answerProposal(member, bridge);
}

/** Takes one step, and gives whether there was one to take. */
export function stepRole(member: RapidPort, bridge: Siblings): boolean {
  if (member.role === 'root') return stepRoot(member, bridge);
  return member.role === 'designated' ? stepDesignated(member, bridge) : stepBlocked(member, bridge);
}
