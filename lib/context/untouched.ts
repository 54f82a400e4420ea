import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { decodeText } from '../base/encoding.ts';
import { readOwn, realPath, stat } from '../base/files.ts';
import { STARTER_FILES, templatePath } from './files.ts';

/** Whether a context file is still as `init` made it, so that replacing it loses nobody's words. */
export function isUntouchedStarter(path: string): boolean {
  if (!STARTER_FILES.includes(basename(path)) || realPath(path) !== path || !stat(path)?.isFile()) return false;
  return decodeText(readFileSync(path)) === readOwn(templatePath(basename(path)));
}
