import { basename, extname } from 'node:path';
import type { Mapping } from '../../feature/document.ts';
import { MEBIBYTE, readText } from '../../text/files.ts';
import { type Problem, refusal } from '../../text/problem.ts';
import { caidaDocument } from './caida.ts';
import { drawingDocument } from './drawing.ts';
import { readGml } from './gml.ts';
import { readGraphml } from './graphml.ts';
import { Source } from './source.ts';

const MAX_IMPORT_BYTES = 64 * MEBIBYTE;

interface Imported {
  readonly document: Mapping;
  /** What was left out or assumed. */
  readonly warnings: readonly Problem[];
}

function documentOf(source: Source): Mapping {
  const name = basename(source.file, extname(source.file));
  const firstLine = /^[ \t]*([^#\s].*)/m.exec(source.text)?.[1] ?? source.fail(0, 'the file is empty');
  if (firstLine.startsWith('<')) return drawingDocument(readGraphml(source), name, source);
  if (/^(AS)?\d/i.test(firstLine)) return caidaDocument(name, source);
  if (/\bgraph\s*\[/i.test(source.text)) return drawingDocument(readGml(source), name, source);
  if (firstLine.includes('|')) return caidaDocument(name, source);
  return source.fail(0, 'this is not GraphML, GML or a file of AS relationships');
}

/** A topology from GraphML, GML or AS relationships. The text says which, whatever the file is called. */
export function importText(text: string, file: string): Imported {
  const source = new Source(file, text);
  return { document: documentOf(source), warnings: source.warnings };
}

export function importFile(file: string): Imported {
  if (/\.(bz2|gz|xz|zip|zst)$/i.test(file)) {
    throw refusal(file, 'the file is compressed. Unpack it first.');
  }
  return importText(readText(file, MAX_IMPORT_BYTES), file);
}
