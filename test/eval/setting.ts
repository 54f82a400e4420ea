import { scaffold } from '../../lib/context/scaffold.ts';
import { modelName } from '../../lib/model/ask.ts';
import { describeProject } from '../../lib/project/project.ts';
import { loadSettings } from '../../lib/project/settings.ts';
import { scratchFolder } from '../support/scratch.ts';

// The day's budget and any pause are kept in the cache, and the user's own stay as they are.
process.env.XDG_CACHE_HOME = scratchFolder();
const root = scratchFolder();

export const project = describeProject(root, root, undefined);
scaffold(project, false);

export const settings = { ...loadSettings(undefined), dailyCalls: 1_000 };

export const subject = (builtIn) => (modelName(settings) ? `${modelName(settings)} (provider ${settings.provider})` : builtIn);

export function answered(answer) {
  if (!answer.ok) throw new Error(`Nothing was scored, as ${answer.message}.`);
  return answer.value;
}

export const share = (part, whole) => `${part} of ${whole}${whole > 0 ? ` (${Math.round((100 * part) / whole)}%)` : ''}`;
