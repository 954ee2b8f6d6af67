/** These keys of a dig result, with each RRset sorted. A chain of CNAMEs keeps its order. */
export function comparable(result: any, keys: readonly string[]) {
  const line = ({ name, ttl, type, data }: any) => `${name} ${ttl} ${type} ${data}`;
  const normal = (key: string) => {
    if (key === 'rcode' || key === 'flags') return result[key];
    const isChained = (record: any) => key === 'answer' && record.type === 'CNAME';
    const others = result[key].filter((record: any) => !isChained(record)).map(line);
    return [...result[key].filter(isChained).map(line), ...others.sort()];
  };
  return Object.fromEntries(keys.map((key) => [key, normal(key)]));
}
