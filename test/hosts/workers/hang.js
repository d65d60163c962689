import { serve } from 'hookwright/parallel';
import { hang } from '../jobs.js';

serve([hang]);
