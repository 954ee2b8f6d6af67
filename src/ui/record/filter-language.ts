// A filter is words that must all hold. `a,b` is either of two, and `!a` is its opposite.
// This file also runs in a browser, for the replay.
import { InputError } from '../../text/problem.ts';
import { contains, parseAddressOrCidr, parseIp, prefixOf } from '../../wire/address.ts';

export interface Filter<Item> {
  readonly text: string;
  readonly matches: (item: Item) => boolean;
}

export type Test<Item> = (item: Item) => boolean;

export const EVERYTHING: Filter<unknown> = { text: '', matches: () => true };

/** Those who know tcpdump type these, and they add nothing. */
const FILLERS = new Set(['and', '&&', 'port', 'host', 'net']);

export function filterOf<Item>(text: string, testOf: (word: string) => Test<Item>): Filter<Item> {
  const words = text
    .normalize()
    .split(/\s+/)
    .filter((word) => word !== '' && !FILLERS.has(word))
    .join(' ')
    .replace(/(?<=^| )(?:not|!) /g, '!')
    .replace(/ (?:or|\|\|) | ?, ?/g, ',');
  if (words === '') return EVERYTHING;
  const tests = (words.match(/\S+/g) ?? []).map((word): Test<Item> => {
    const choices = word.replace(/^!/, '').split(',').filter(Boolean).map(testOf);
    return (item) => choices.some((test) => test(item)) !== word.startsWith('!');
  });
  return { text: text.trim(), matches: (item) => tests.every((test) => test(item)) };
}

/** What a filter asks of a frame, however it is stored. */
export interface FrameFacts<Frame> {
  /** For the name of a node or a segment: whether a frame is from it, for it or on it. */
  placeTest(word: string): Test<Frame> | undefined;
  id(frame: Frame): number;
  ports(frame: Frame): readonly string[];
  addresses(frame: Frame): readonly string[];
  protocols(frame: Frame): readonly string[];
  info(frame: Frame): string;
  dropReason(frame: Frame): string | undefined;
}

function addressTest<Frame>(word: string, facts: FrameFacts<Frame>): Test<Frame> {
  const cidr = parseAddressOrCidr(word);
  if (!cidr)
    throw new InputError(
      `\`${word}\` is not an address or a prefix. Write one such as 10.0.1.7 or 10.0.0.0/8.`,
    );
  const prefix = prefixOf(cidr.address, cidr.length);
  return (frame) => facts.addresses(frame).some((address) => contains(prefix, parseIp(address)!));
}

function frameTest<Frame>(word: string, facts: FrameFacts<Frame>): Test<Frame> {
  const placeTest = facts.placeTest(word);
  if (placeTest) return placeTest;
  if (/^#\d+$/.test(word)) return (frame) => facts.id(frame) === Number(word.slice(1));
  if (/^\d+$/.test(word)) return (frame) => facts.ports(frame).includes(word);
  if (/^[\d./]+$/.test(word) || parseAddressOrCidr(word)) return addressTest(word, facts);
  const lower = word.toLowerCase();
  if (lower === 'dropped') return (frame) => facts.dropReason(frame) !== undefined;
  return (frame) =>
    facts
      .info(frame)
      .toLowerCase()
      .split(/[^\p{L}\p{N}_.-]+/u)
      .includes(lower) ||
    facts.dropReason(frame) === lower ||
    facts.protocols(frame).some((protocol) => protocol.toLowerCase() === lower);
}

/** A word is a node, a segment, an address, a prefix, a port, `#ID`, `dropped`, a protocol or a word of the summary. */
export function frameFilter<Frame>(text: string, facts: FrameFacts<Frame>): Filter<Frame> {
  return filterOf(text, (word) => frameTest(word, facts));
}
