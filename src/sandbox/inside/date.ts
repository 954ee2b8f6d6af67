const LOCAL_PARTS = ['FullYear', 'Month', 'Date', 'Day', 'Hours', 'Minutes', 'Seconds', 'Milliseconds'];
const TIME_WITHOUT_ZONE = /\d:\d\d(?:\.\d+)?$/;

/** A Date that reads the node's clock, and is in UTC wherever the run takes place. */
export function dateOn(now: () => number): unknown {
  // oxlint-disable-next-line no-restricted-globals
  const Real = Date;
  const methods = Real.prototype as unknown as Record<string, unknown>;
  for (const part of LOCAL_PARTS) {
    methods[`get${part}`] = methods[`getUTC${part}`];
    methods[`set${part}`] = methods[`setUTC${part}`];
  }
  for (const name of Object.getOwnPropertyNames(methods)) {
    if (/^to(?:Locale)?(?:Date|Time)?String$/.test(name)) methods[name] = methods.toUTCString;
  }
  methods.getTimezoneOffset = () => 0;

  const parse = (text: string): number => Real.parse(TIME_WITHOUT_ZONE.test(text) ? `${text}Z` : text);
  function NodeDate(...parts: unknown[]): Date {
    if (parts.length > 1) return new Real(Real.UTC(...(parts as [number, number])));
    const given = parts.length === 0 ? now() : parts[0];
    return new Real(typeof given === 'string' ? parse(given) : (given as number));
  }
  methods.constructor = NodeDate;
  return Object.assign(NodeDate, { prototype: methods, parse, UTC: Real.UTC, now: () => Math.floor(now()) });
}
