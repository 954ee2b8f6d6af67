# Each mistake fails a check of its own.
mistake: A referral is kept for ever. A server's refusal ends the search, though the zone has another server. A name is taken to be in a zone if it ends in the same letters.
fails: [expiry, dead-server, bailiwick]
edits:
  - file: resolver.ts
    replace: "{ rcode: 'NOERROR', answer: glue, authority: pick(reply.authority, child, 'NS') }"
    with: "{ rcode: 'NOERROR', answer: glue.map(forEver), authority: pick(reply.authority, child, 'NS').map(forEver) }"
  - file: resolver.ts
    replace: "class Cache {"
    with: "const forEver = (record: DnsRecord): DnsRecord => ({ ...record, ttl: Infinity });\n\nclass Cache {"
  - file: resolver.ts
    replace: "if (!reply || !['NOERROR', 'NXDOMAIN'].includes(reply.rcode)) continue;"
    with: "if (!reply) continue;\n      if (!['NOERROR', 'NXDOMAIN'].includes(reply.rcode)) break;"
  - file: resolver.ts
    replace: "name === zone || name.endsWith(`.${zone}`)"
    with: "name.endsWith(zone)"
  - file: resolver.ts
    replace: "      if (answer.length > 0) return"
    with: "      for (const { data } of pick(answer, name, 'CNAME')) {\n        const target = pick(reply.answer, data, type);\n        if (target.length > 0 && isWithin(data, zone)) answers.set(data, type, { rcode: 'NOERROR', answer: target, authority: [] });\n      }\n      if (answer.length > 0) return"
