import { serve } from 'hookwright/parallel';
import { fly } from './jobs.js';

serve([fly]);
