import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { memory, PACKAGE, repository } from '../support/sandbox.ts';
import { assertHas } from './records.ts';

export const samplePath = (format, path) => join(PACKAGE, `test/fixtures/format-${format}`, path);

export const readSample = (format, path) => readFileSync(samplePath(format, path), 'utf8');

/** A repository that has committed that format's memory, and these other files. */
export function sampleRepository(t, format, files) {
  const box = repository(t);
  cpSync(samplePath(format, 'memory'), join(box.repo, '.clawlike'), { recursive: true });
  for (const [path, text] of Object.entries(files)) box.write(path, text);
  box.git(['add', '-A']);
  box.git(['commit', '-qm', 'Add memory']);
  return box;
}

export const settingsOf = async (box) => Object.fromEntries((await box.json(['config'])).map(({ key, value }) => [key, value]));

export async function assertRestoredWhole(t, format) {
  const box = await memory(t);
  await box.ok(['import', samplePath(format, 'backup.json')]);
  const [given, kept] = [JSON.parse(readSample(format, 'backup.json')), await box.json(['export'])];
  for (const list of ['lessons', 'context', 'imported', 'ratings', 'sessions']) {
    for (const entry of given[list])
      assertHas(
        kept[list].find(({ id, name }) => id === entry.id && name === entry.name),
        entry,
      );
  }
}
