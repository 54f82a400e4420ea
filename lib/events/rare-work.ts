// What a Stop or a SessionStart does only now and then, gathered so that a hook can load it when it comes to need it.

export { catchUpBranch, catchUpJournal } from '../curation/catch-up.ts';
export { refreshCaches } from '../envelope/refresh-caches.ts';
export { acceptAutomatically } from '../learning/auto-accept.ts';
export { asksUser, raiseCandidate } from '../learning/raise.ts';
export { withdrawRewound } from '../learning/withdraw.ts';
export { announceArrivals } from '../lessons/arrivals.ts';
export { commitSessionsOnBranch } from '../recording/commit-on-branch.ts';
export { commitSession } from '../recording/save.ts';
export { saveTurn } from '../recording/save-turn.ts';
export { pushFromSandbox } from '../sharing/cloud-push.ts';
export { saveEnding, summariseEnding } from '../worker/ending.ts';
export { findUnfinished } from './finish.ts';
export { onSessionStart } from './session-start.ts';
