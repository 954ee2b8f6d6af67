// Users' text stays text in a page or a diagram.

/** For HTML and SVG, in content or in an attribute. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function escapeMermaid(text: string): string {
  return text.replace(/[^\p{L}\p{M}\p{N}./_-]/gu, (character) => `#${character.codePointAt(0)};`);
}
