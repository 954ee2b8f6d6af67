// Garcia-Molina's bully (1982): challenge everyone with a higher ID, and lead if none of them answers.
import { type Host, Messenger } from '../../host/index.ts';
import type { ElectionSettings, Elector } from './interface.ts';
import { Leadership } from './leadership.ts';

interface Message {
  readonly type: 'election' | 'answer' | 'coordinator';
}

export function bully(host: Host, settings: ElectionSettings): Elector {
  const { members, port, timeout } = settings;
  const leadership = new Leadership(host, settings, 4 * timeout, holdElection);
  const higher = members.filter((member) => leadership.outranks(member, host.name));
  const lower = members.filter((member) => leadership.outranks(host.name, member));
  let answered = false;
  /** While it runs this member holds no other election, or every challenge would set off a new wave of them. */
  const election = host.timer(() => {
    if (!answered) win();
  });

  const messenger = new Messenger<Message>(host, {
    port,
    transport: 'udp',
    receive({ type }, from) {
      if (type === 'election') return challenged(from);
      answered = true;
      if (type === 'coordinator') leadership.follow(from);
    },
  });

  function challenged(challenger: string): void {
    messenger.send(challenger, { type: 'answer' });
    if (leadership.leader === host.name) messenger.send(challenger, { type: 'coordinator' });
    else holdElection();
  }

  function holdElection(): void {
    if (election.running) return;
    if (higher.length === 0) return win();
    answered = false;
    messenger.sendAll(higher, { type: 'election' });
    election.restart(timeout);
  }

  function win(): void {
    leadership.follow(host.name);
    messenger.sendAll(lower, { type: 'coordinator' });
  }

  return { elect: () => leadership.call('it was told to') };
}
