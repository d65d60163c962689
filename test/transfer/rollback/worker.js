// It runs the built package, which starts sooner than the source would.
import { serve } from 'hookwright/parallel';
import { burn } from './jobs.js';

serve([burn]);
