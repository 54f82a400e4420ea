import { basename, join } from 'node:path';
import { assertNoSymlink, isTaken, listFolder, readOwn } from '../../base/files.ts';
import { isRecord } from '../../base/json.ts';
import { clip, estimateTokens, fingerprint } from '../../base/text.ts';
import { readTextFile } from '../../base/text-file.ts';
import { fold } from '../../base/tokens.ts';
import { MEGABYTE } from '../../base/units.ts';
import { templatePath } from '../../context/files.ts';
import { isUntouchedStarter } from '../../context/untouched.ts';
import { type Fields, parseDocument, renderDocument, textField } from '../../markdown/frontmatter.ts';
import type { Project } from '../../project/project.ts';
import type { Source } from './source.ts';
import { titleOf } from './statements.ts';

// A source that is imported whole becomes a file whose front matter says where it came from and what it held then.
// That tells a later import which file to update, and whether a person has edited it since.

export interface Copy {
  path: string;
  /** `same`: it is here already. `kept`: the source has changed, and so has the copy. */
  outcome: 'new' | 'updated' | 'same' | 'kept';
  tokens: number;
  /** What to write, if anything. */
  markdown?: string;
}

export interface CopiedSource {
  source: Source;
  body: string;
  label: string;
  /** Tells sources apart whose labels are alike. */
  key: string;
}

/** Where long rule files from outside the project are kept. They are read on demand, and never loaded at the start. */
export const referenceFolder = (project: Project): string => join(project.root, '.clawlike/imported');

/** `planned` are the copies that this import makes before it. */
export function planCopy(folder: string, isContext: boolean, original: CopiedSource, planned: Copy[]): Copy {
  assertNoSymlink(folder);
  const { source, body, label, key } = original;
  const print = printOf(body);
  const copy = (path: string, outcome: Copy['outcome'], fields?: Fields): Copy => ({
    path,
    outcome,
    tokens: estimateTokens(body),
    markdown: fields && renderDocument({ ...fields, imported: { from: label, key, print } }, `${body}\n`),
  });
  const names = listFolder(folder, '.md');
  const present = [
    ...names.map((name) => ({ path: join(folder, name), text: readIfPossible(join(folder, name)) })),
    ...planned.flatMap(({ path, markdown }) => (markdown && path.startsWith(`${folder}/`) ? { path, text: markdown } : [])),
  ].map(({ path, text }) => {
    const document = parseDocument(text, { contract: 'prose' });
    return { path, ...document, origin: isRecord(document.fields.imported) ? document.fields.imported : {} };
  });

  const same = present.find((file) => textField(file.origin.print) === print || printOf(file.body) === print);
  if (same) return copy(same.path, 'same');
  const earlier = present.find(({ origin }) => textField(origin.key) === key);
  if (earlier) {
    const isEdited = printOf(earlier.body) !== textField(earlier.origin.print);
    return isEdited ? copy(earlier.path, 'kept') : copy(earlier.path, 'updated', earlier.fields);
  }

  const fields = isContext ? { contract: contractFor(original) } : {};
  const isPlanned = (path: string): boolean => planned.some((other) => other.path === path);
  const starter = join(folder, source.name);
  if (isContext && source.format === 'openclaw' && !isPlanned(starter) && (!isTaken(starter) || isUntouchedStarter(starter)))
    return copy(starter, 'new', fields);
  for (let number = 1; ; number++) {
    const path = join(folder, `${isContext ? 'imported-' : ''}${slugOf(source.name)}${number > 1 ? `-${number}` : ''}.md`);
    if (!isTaken(path) && !isPlanned(path)) return copy(path, 'new', fields);
  }
}

function contractFor({ source, body, label }: CopiedSource): string {
  const starter = source.format === 'openclaw' ? readOwn(templatePath(basename(source.name))) : undefined;
  const usual = textField(parseDocument(starter ?? '', { contract: 'prose' }).fields.contract);
  if (usual) return usual;
  const title = source.description ?? titleOf(body);
  const holds = source.format === 'memory' ? 'Facts, decisions and lessons' : 'Standing rules and project notes';
  return `${holds} from ${label}${title ? ` (${clip(title, 200)})` : ''}. Fix or remove what is out of date; new lessons belong in the other files.`;
}

/** Line ends and wrapping, which git and formatters change, are no edit. */
const printOf = (body: string): string => `p${fingerprint(body.replace(/\s+/g, ' ').trim())}`;

function slugOf(name: string): string {
  return (fold(name.replace(/(?<=.)\.(?:mdc?|txt)$/i, '')).match(/[a-z\d]+/g) ?? ['rules']).join('-').slice(0, 60);
}

function readIfPossible(path: string): string {
  try {
    assertNoSymlink(path);
    return readTextFile(path, 8 * MEGABYTE);
  } catch {
    return '';
  }
}
