import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE } from '../../support/sandbox.ts';

export const DUMMY_KEY = 'dummy-key-for-the-local-mock-only';

/** npm ran no install script, so a native client is still in the package for this platform. */
export function installed(scope, name, modules = 'test/conformance/node_modules') {
  const [folder, platform] = [join(PACKAGE, modules, scope), `${name}-${process.platform}-${process.arch}`];
  const found = readdirSync(folder).find((entry) => entry.startsWith(platform));
  if (!found) throw new Error(`${platform} is not installed. Run "npm run test:conformance".`);
  return join(folder, found);
}

const patch = (body) => `*** Begin Patch\n${body}\n*** End Patch\n`;
export const addingPatch = (path, line) => patch(`*** Add File: ${path}\n+${line}`);
export const updatingPatch = (path, before, after) => patch(`*** Update File: ${path}\n@@\n-${before}\n+${after}`);
