// What `why` asks of the features, and what they answer. An answer may raise further questions.
import type { Address, Family } from '../wire/address.ts';
import type { Origin } from './config.ts';
import type { Loss } from './feature.ts';

/** What a daemon is for. Several programs may do the same job. */
export type Role = 'dns' | 'dhcp' | 'web' | 'advertising' | 'vrrp';

/** A packet to try a way with. Without a protocol, it is an echo request. */
export interface Probe {
  readonly protocol?: 'tcp' | 'udp' | number;
  readonly port?: number;
  readonly source?: Address;
  /** For UDP. */
  readonly sourcePort?: number;
  /** For UDP: no answer is to come back the same way. */
  readonly oneWay?: boolean;
}

/** Each is about a node, by its name. */
export type Question =
  /** Why was this packet lost there? */
  | { readonly kind: 'loss'; readonly node: string; readonly loss: Loss }
  /** Why has it no route to the address, with a prefix at least `shortest` bits long? */
  | { readonly kind: 'route'; readonly node: string; readonly address: Address; readonly shortest: number }
  /** Why does its packet not get to the address, or the answer not back? If both do, there is no cause. */
  | ({ readonly kind: 'reach'; readonly node: string; readonly address: Address } & Probe)
  /** Why can it not look the name up? Or, with the address that it got: what is wrong with that? */
  | {
      readonly kind: 'name';
      readonly node: string;
      readonly name: string;
      readonly family?: Family;
      readonly address?: Address;
      /** A port or a firewall turned the packet away, as they would if the address were another host's. */
      readonly wasRefused?: boolean;
    }
  /** Did one of these nodes try to start such a daemon, and fail? */
  | { readonly kind: 'daemon'; readonly nodes: readonly string[]; readonly role: Role }
  /** Why has it no address? */
  | { readonly kind: 'address'; readonly node: string };

export type QuestionOf<Kind extends Question['kind']> = Extract<Question, { kind: Kind }>;

export interface Cause {
  /** One sentence, which names the node and the setting. */
  readonly text: string;
  /** Where the values at fault came from. */
  readonly origins: readonly Origin[];
  /** What lies behind it. If none of these has an answer, it is a root cause. */
  readonly because: readonly Question[];
  /**
   * A `guess` holds of many a sound network too, so it counts only if nothing else explains the matter. A `remark`
   * explains nothing by itself, and is listed after the causes. A `link` is said only if something lies behind it.
   */
  readonly standing?: 'guess' | 'remark' | 'link';
  /** It also accounts for the other answers to its question, so it is listed before them. */
  readonly isForemost?: true;
}

export function cause(text: string, ...origins: (Origin | undefined)[]): Cause {
  return { text, origins: origins.filter((origin) => origin !== undefined), because: [] };
}

export function symptom(text: string, ...because: Question[]): Cause {
  return { text, origins: [], because };
}

export function link(text: string, ...because: Question[]): Cause {
  return { ...symptom(text, ...because), standing: 'link' };
}

/** That a service is missing is no root cause, if one of these nodes failed to start it. */
export function unlessHalted(answer: Cause | string, role: Role, nodes: readonly string[]): Cause {
  const { because, ...rest } = asCause(answer);
  return { ...rest, because: [{ kind: 'daemon', nodes, role }, ...because] };
}

export function foremost(answer: Cause | string): Cause {
  return { ...asCause(answer), isForemost: true };
}

export function guess(answer: Cause | string): Cause {
  return { ...asCause(answer), standing: 'guess' };
}

export function remark(answer: Cause | string): Cause {
  return { ...asCause(answer), standing: 'remark' };
}

/** The same fault, in a longer sentence. */
export function within(fault: Cause | string, sentence: (text: string) => string): Cause {
  const { text, origins } = asCause(fault);
  return cause(sentence(text), ...origins);
}

export function asCause(answer: Cause | string): Cause {
  return typeof answer === 'string' ? cause(answer) : answer;
}
