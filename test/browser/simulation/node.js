import { simulate } from './simulate.js';

console.log(JSON.stringify(await simulate({ workers: 0 })));
