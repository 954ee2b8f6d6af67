import { isUtf8 } from 'node:buffer';
import { type Address, formatAddress } from '../address.ts';
import { DnsSyntaxError, escapeLabel, unescapeBytes } from './escapes.ts';

/** Fully qualified, in lower case and escaped as dig prints it, so that names compare with `===`. */
export type DomainName = string;

export const ROOT: DomainName = '.';

// RFC 1035 §2.3.4.
const MAX_LABEL = 63;
const MAX_NAME = 255;

/** Nearly every name: nothing to escape, and no label too long or empty. */
const PLAIN = /^(?:[\w*-]{1,63}\.)+$/;
const LABEL_AND_DOT = /((?:[^.\\]|\\.)*)\./gsu;
const ENDS_IN_DOT = /(?:^|[^\\])(?:\\\\)*\.$/;

function qualify(text: string, origin: DomainName): string {
  if (text === '@') return origin;
  if (text.endsWith('.') && ENDS_IN_DOT.test(text)) return text;
  return origin === ROOT ? `${text}.` : `${text}.${origin}`;
}

/**
 * Reads a name, which is relative to `origin` unless it ends in a dot. Only a mailbox may have a dot inside a
 * label, its first: dns-packet can carry no other. Throws a DnsSyntaxError.
 */
export function parseName(text: string, origin = ROOT, mailbox = false): DomainName {
  const refuse = (cause: string): never => {
    throw new DnsSyntaxError(`\`${text.slice(0, MAX_NAME)}\` is not a domain name: ${cause}`);
  };
  if (text === '') refuse('it is empty');
  if (text.length > 4 * MAX_NAME) refuse(`it is longer than ${MAX_NAME} bytes`);
  const whole = qualify(text, origin);
  if (whole === ROOT || (whole.length < MAX_NAME && PLAIN.test(whole))) return whole.toLowerCase();
  if (!ENDS_IN_DOT.test(whole)) refuse('it ends in a backslash');
  const labels = [...whole.matchAll(LABEL_AND_DOT)].map(([, label]) => unescapeBytes(label));
  for (const [index, label] of labels.entries()) {
    if (label.length === 0) refuse('it has an empty label');
    if (label.length > MAX_LABEL) refuse(`a label is longer than ${MAX_LABEL} bytes`);
    if (!isUtf8(label)) refuse('a label is not UTF-8');
    if (label.includes('.') && !(mailbox && index === 0)) refuse("only an SOA's mailbox may have `\\.`");
  }
  const size = labels.reduce((sum, label) => sum + label.length + 1, 1);
  if (size > MAX_NAME) refuse(`it is longer than ${MAX_NAME} bytes`);
  return `${labels.map(escapeLabel).join('.').toLowerCase()}.`;
}

/** dns-packet's names have no escapes, but for `\.` in a mailbox. */
export function toPacketName(name: DomainName): string {
  if (!name.includes('\\')) return name;
  const labels = [...name.matchAll(LABEL_AND_DOT)].map(([, label]) => unescapeBytes(label).toString());
  return labels.map((label) => label.replaceAll('.', '\\.')).join('.');
}

export function fromPacketName(text: string, mailbox = false): DomainName {
  const escaped = text.replace(mailbox ? /\\(?!\.)/g : /\\/g, '\\\\');
  return text === ROOT ? ROOT : parseName(`${escaped}.`, ROOT, mailbox);
}

/** The root is its own parent. */
export function parentOf(name: DomainName): DomainName {
  return name.slice(name.indexOf('.') + 1) || ROOT;
}

/** The name, its parent, and so on up to the root. */
export function ancestry(name: DomainName): DomainName[] {
  const names = [name];
  while (names.at(-1) !== ROOT) names.push(parentOf(names.at(-1)!));
  return names;
}

export function childOf(label: string, parent: DomainName): DomainName {
  return qualify(label, parent);
}

/** Whether the name is the domain, or lies below it. */
export function isWithin(name: DomainName, domain: DomainName): boolean {
  if (domain === ROOT || name === domain) return true;
  return name.endsWith(domain) && name[name.length - domain.length - 1] === '.';
}

/** Where an address's PTR record is (RFC 1035 §3.5). */
export function reverseName(address: Address): DomainName {
  return `${formatAddress(address).split('.').toReversed().join('.')}.in-addr.arpa.`;
}
