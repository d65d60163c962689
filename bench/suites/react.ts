import { OURS, type Suite } from '../harness/suite.js';
import { timed } from '../harness/timed.js';
import { ROWS, type UiLibrary } from '../scenarios/react.js';

const BY_GET = `${OURS}:get`;

const refreshIn = (name: string, entities: number) =>
  timed<UiLibrary>({
    name,
    work: `React has ${ROWS} rows of three fields mounted, spread over a world of ${entities.toLocaleString('en-US')} entities, and none changes. One refresh, per row. \`:get\` compares the same rows through \`world.get\`.`,
    operations: ROWS,
    contenders: [OURS, BY_GET],
    module: () => 'libraries/hookwright/react.ts',
    build: (library, contender) =>
      contender === BY_GET ? library.compareByGet(entities) : library.refreshRows(entities),
  });

export const react: Suite = {
  name: 'react',
  title: 'React',
  scenarios: [refreshIn('refresh_in_1k', 1000), refreshIn('refresh_in_1m', 1_000_000)],
  targets: [
    { row: 'refresh_in_1k', times: 5, of: 'refresh_in_1k:get' },
    { row: 'refresh_in_1m', times: 5, of: 'refresh_in_1m:get' },
    { row: 'refresh_in_1m', within: 1.5, of: 'refresh_in_1k' },
    { row: 'refresh_in_1k', garbageFree: true },
    { row: 'refresh_in_1m', garbageFree: true },
  ],
};
