import { serve } from 'hookwright/parallel';
import { attract } from './jobs.js';

serve([attract]);
