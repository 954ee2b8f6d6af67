mistake: The page at the end of five redirects is thrown away.
fails: [redirect]
edits:
  - file: client.ts
    replace: if (![301, 302].includes(page.status) || location === undefined) return page;
    with: if (redirects < MOST_REDIRECTS && ![301, 302].includes(page.status)) return page;
