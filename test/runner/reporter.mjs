import { readFileSync } from 'node:fs';
import { SourceMap } from 'node:module';
import { join, relative, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { spec } from 'node:test/reporters';

const folder = process.env.TEST_BUNDLE;
let map;

function inSource(place, line, column) {
  map ??= new SourceMap(JSON.parse(readFileSync(join(folder, 'tests.cjs.map'), 'utf8')));
  const { originalSource, originalLine, originalColumn } = map.findEntry(line - 1, column - 1);
  return originalSource ? `${relative('.', resolve(folder, originalSource))}:${originalLine + 1}:${originalColumn + 1}` : place;
}

/** Node's usual report, with places in the bundle traced to their sources. --enable-source-maps would slow every process. */
export default async function* report(events) {
  for await (const text of Readable.from(events).pipe(new spec()))
    yield String(text).replace(/[^\s(]*\/tests\.cjs:(\d+):(\d+)/g, inSource);
}
