import { quotedPath } from '../../git/objects.ts';
import { commitHeader, importCommits, JOURNAL_REF } from '../../git/side-ref.ts';
import { assertWritable, LEDGER_FILE, type Ledger, NONE } from './format.ts';
import type { Survey } from './survey.ts';

/** Adds a commit to the journal, and returns the survey as it stands after that. The caller holds the lessons lock. */
export async function appendToJournal(survey: Survey, ledger: Ledger, message: string): Promise<Survey & { journal: string }> {
  const { repository, journal, stored, unwritten } = survey;
  assertWritable(stored);
  const inline = (path: string, content: Buffer): (string | Buffer)[] => [
    `M 100644 inline ${quotedPath(path)}\ndata ${content.length}\n`,
    content,
    '\n',
  ];
  const files = Object.entries(ledger.entries).flatMap(([path, { version }]) => {
    const content = unwritten.get(version);
    if (version === stored.entries[path]?.version) return [];
    if (content) return inline(path, content);
    return version === NONE ? `D ${quotedPath(path)}\n` : `M 100644 ${version} ${quotedPath(path)}\n`;
  });
  const commit = await importCommits(repository, JOURNAL_REF, [
    commitHeader(JOURNAL_REF, message.trimEnd()).replace('\n', '\nmark :1\n'),
    journal ? `from ${journal}\n` : '',
    ...files,
    ...inline(LEDGER_FILE, Buffer.from(`${JSON.stringify(ledger)}\n`)),
    '\nget-mark :1\n',
  ]);
  return { ...survey, journal: commit.trim(), stored: ledger, ledger, turns: [], unwritten: new Map() };
}
