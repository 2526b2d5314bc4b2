import { grep } from '../../files/search/grep.ts';
import { defineSearch } from '../../files/search/search-task.ts';

export default defineSearch(grep);
