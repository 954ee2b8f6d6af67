# Each mistake fails a check of its own.
mistake: Every denial is kept for 60 s, whatever its SOA says. An alias of a name that does not exist is answered with NOERROR. A denial of a type is not kept.
fails: [expiry, aliases, cached]
edits:
  - file: resolver.ts
    replace: "return { rcode: reply.rcode, answer: [], authority };"
    with: "return { rcode: reply.rcode, answer: [], authority: authority.map((soa) => ({ ...soa, ttl: 60 })) };"
  - file: resolver.ts
    replace: "{ ...rest, answer: [alias,"
    with: "{ ...rest, rcode: 'NOERROR', answer: [alias,"
  - file: resolver.ts
    replace: "    answers.set(name, type, result);"
    with: "    if (result.answer.length > 0 || result.rcode === 'NXDOMAIN') answers.set(name, type, result);"
