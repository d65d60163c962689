import { serve } from 'hookwright/parallel';
import { JOBS, mingle } from './jobs.js';

serve([...JOBS, mingle]);
