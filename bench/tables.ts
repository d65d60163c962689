// Writes the tables and the chart anew from bench/results, and measures nothing.
import { writePages } from './report/published.js';

writePages();
