export const LEDGER_OUTPUT = [
  'frame 1:',
  '  system',
  '  hook add sword',
  '  observer add sword',
  '  hook add halberd',
  '  observer add halberd',
  'frame 2:',
  '  system sees [sword, halberd]',
  '  observer remove sword',
  '  hook remove sword',
  '  observer remove halberd',
  '  hook remove halberd',
];
