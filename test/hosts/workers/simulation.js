import { serve } from 'hookwright/parallel';
import { attract } from '../../browser/simulation/jobs.js';

serve([attract]);
