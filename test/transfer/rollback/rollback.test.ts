// One process for all of these, since loading and warming the library costs more than most of them do.
import { test } from 'uvu';
import './timeline.cases.js';
import './data.cases.js';
import './observers.cases.js';
import './carrying.cases.js';
import './local.cases.js';
import './property.cases.js';
import './netplay.cases.js';
import './outages.cases.js';
import './fuzz.cases.js';

test.run();
