// What a Stop does only now and then, gathered so that the hook can load it when it comes to need it.
export { pushFromSandbox } from '../sessions/cloud-push.ts';
export { publishSessions } from '../sessions/publish.ts';
export { commitSession } from '../sessions/save.ts';
export { acceptAutomatically } from './auto-accept.ts';
export { raiseCandidate, settleOwed } from './raise.ts';
export { saveTurn } from './save-turn.ts';
