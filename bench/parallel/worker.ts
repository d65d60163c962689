import { serve } from 'hookwright/parallel';
import { empty, face } from './jobs.js';

serve([empty, face]);
