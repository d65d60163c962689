import { serve } from 'hookwright/parallel';

serve([]);
