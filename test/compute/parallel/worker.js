import { serve } from 'hookwright/parallel';
import { JOBS } from './jobs.js';

serve(JOBS);
