import { onPermission } from '../events/listen.ts';
import { runHook } from './run.ts';

export const main = (): Promise<void> => runHook('permission', onPermission);
