// The selection algorithm (RFC 5905 §11.2.1, after Marzullo).

/** A source claims that the true time is within `distance` of `time`. */
interface Claim {
  readonly time: number;
  readonly distance: number;
}

/** The claims that reach into the range on which the most agree. None, unless those are a majority. */
export function truechimers<Each extends Claim>(claims: readonly Each[]): Each[] {
  const low = ({ time, distance }: Claim): number => time - distance;
  const high = ({ time, distance }: Claim): number => time + distance;
  const votes = (point: number): number =>
    claims.filter((claim) => low(claim) <= point && point <= high(claim)).length;
  const ends = [...claims.map(low), ...claims.map(high)];
  const most = Math.max(...ends.map(votes));
  if (2 * most <= claims.length) return [];
  const agreed = ends.filter((end) => votes(end) === most);
  return claims.filter((claim) => high(claim) >= Math.min(...agreed) && low(claim) <= Math.max(...agreed));
}
