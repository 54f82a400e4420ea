import { findClaude } from '../../model/providers/find-claude.ts';
import type { Setup } from '../setup.ts';
import { ownMemory } from './auto-memory.ts';
import { checkHook, checkHost } from './check.ts';
import { claudeConfigFolder } from './environment.ts';
import { hintFiles } from './hint.ts';
import { readInstructions } from './instructions.ts';
import { readPermission } from './permissions.ts';
import { readHostSettings } from './settings.ts';
import { listSkills } from './skills.ts';
import { isVendored, isVendoredCopy, unvendor, VENDOR_FOLDER, vendoredPaths, vendorInto } from './vendor.ts';
import { listTraces, PLUGIN, unwireHost, wireHost } from './wiring.ts';

export const claudeSetup: Setup = {
  detect: () => findClaude() !== undefined,
  isChosen: (project) => isVendored(project.workFolder) || readHostSettings(project).plugins.get(PLUGIN)?.enabled === true,
  install: wireHost,
  uninstall: unwireHost,
  vendoring: {
    folder: VENDOR_FOLDER,
    isIn: isVendored,
    isRunning: isVendoredCopy,
    paths: vendoredPaths,
    add: vendorInto,
    remove: unvendor,
  },
  hintFiles,
  readPermission,
  traces: listTraces,
  checkWiring: checkHost,
  checkHook,
  files: { home: claudeConfigFolder, instructions: readInstructions, ownMemory },
  skills: listSkills,
};
