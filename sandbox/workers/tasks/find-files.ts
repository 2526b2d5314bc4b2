import { find } from '../../files/search/find.ts';
import { defineSearch } from '../../files/search/search-task.ts';

export default defineSearch(find);
