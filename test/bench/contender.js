// Stands in for a contender's process, and behaves as its argument says.
const behaviour = process.argv[2];
if (behaviour === 'crash') throw new Error('boom');
if (behaviour === 'hang') for (;;);
process.send('pause');
process.once('message', () => process.send({ value: 3 }, () => process.exit()));
