import * as z from 'zod/mini';
import { findProgram, runChild } from '../../base/child.ts';
import { parseObjectLines } from '../../base/json.ts';
import { clip, count, oneLine } from '../../base/text.ts';
import { type Finding, fault, found, warning } from '../../upkeep/doctor/finding.ts';
import { markOf } from '../common/hook-script.ts';

export const TRUST_STEP =
  'Start "codex" here, trust the folder, and then the hooks (or use /hooks). Until then "codex exec" skips them without a word.';

const Listing = z.object({
  result: z.object({
    data: z.array(
      z.object({ hooks: z.array(z.object({ command: z.nullish(z.string()), enabled: z.boolean(), trustStatus: z.string() })) }),
    ),
  }),
});

/** Trust is a hash of Codex's own making, so Codex is asked. */
export async function checkTrust(folder: string): Promise<Finding[]> {
  const requests = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'clawlike', version: '1' } } },
    { id: 2, method: 'hooks/list', params: { cwds: [folder] } },
  ];
  const answerIn = (stdout: string): unknown => parseObjectLines(stdout).find(({ id }) => id === 2);
  const { stdout, stderr, timedOut } = await runChild(findProgram('codex') ?? 'codex', ['app-server'], {
    cwd: folder,
    input: requests.map((request) => `${JSON.stringify(request)}\n`).join(''),
    isAnswered: (output) => answerIn(output) !== undefined,
    timeoutMs: 30_000,
  });
  const listed = Listing.safeParse(answerIn(stdout)).data?.result.data.flatMap(({ hooks }) => hooks);
  if (!listed) {
    const cause = timedOut ? 'it did not answer in 30 s' : clip(oneLine(stderr), 200) || 'it may be too old for hooks';
    return [warning(`Codex could not list its hooks: ${cause}.`, 'Update Codex, and look at /hooks there.')];
  }
  const ours = listed.filter(({ command }) => command?.includes(markOf('codex')));
  const untrusted = ours.filter(({ trustStatus }) => trustStatus !== 'trusted' && trustStatus !== 'managed').length;
  const disabled = ours.filter(({ enabled }) => !enabled).length;
  return found(
    ours.length === 0 &&
      fault('Codex loads none of the hooks: the folder is not trusted, or hooks are switched off.', TRUST_STEP),
    untrusted > 0 && fault(`Codex has not been told to trust ${count(untrusted, 'hook')} of clawlike's.`, TRUST_STEP),
    disabled > 0 &&
      fault(`Codex has ${count(disabled, 'hook')} of clawlike's switched off.`, 'Switch them on with /hooks in Codex.'),
  );
}
