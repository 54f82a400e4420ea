import { InvalidArgumentError, Option } from 'commander';
import { clip, oneLine, unique } from '../../base/text.ts';
import { HOST_IDS, type HostId } from '../../sessions/session-ref.ts';

/** `--agent codex,copilot`, which may be repeated. */
export function agentOption(purpose: string): Option {
  return new Option('--agent <names>', `${purpose}: ${HOST_IDS.join(', ')}; with commas, or repeated`).argParser(
    (typed: string, earlier: HostId[] = []) => {
      const names = typed
        .toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean);
      return unique([...earlier, ...(names.length > 0 ? names : ['']).map(hostNamed)]);
    },
  );
}

function hostNamed(name: string): HostId {
  const host = HOST_IDS.find((id) => id === name.replace(/-(?:code|cli)$/, ''));
  if (host) return host;
  throw new InvalidArgumentError(`"${clip(oneLine(name), 40)}" is not an agent. Choose from ${HOST_IDS.join(', ')}.`);
}
