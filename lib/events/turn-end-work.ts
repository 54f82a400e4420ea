// What a Stop does only now and then, gathered so that the hook can load it when it comes to need it.

export { refreshCaches } from '../envelope/refresh-caches.ts';
export { acceptAutomatically } from '../learning/auto-accept.ts';
export { raiseCandidate, settleWaiting } from '../learning/raise.ts';
export { commitSessionsOnBranch } from '../recording/commit-on-branch.ts';
export { commitSession } from '../recording/save.ts';
export { saveTurn } from '../recording/save-turn.ts';
export { pushFromSandbox } from '../sharing/cloud-push.ts';
