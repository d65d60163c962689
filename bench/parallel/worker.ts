import { serve } from 'hookwright/parallel';
import { fly } from '../../examples/boids/jobs.js';
import { empty } from './jobs.js';

serve([fly, empty]);
