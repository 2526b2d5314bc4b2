import { readSearchPage } from '../../pages/search-page.ts';
import { defineTask } from '../task.ts';

export default defineTask(readSearchPage);
