"""Removing from threads' titles what would group them by their site or kind, and not by topic."""

import pandas as pd

from lab.text.titles import MIN_PAGES_SHARING, without_site_names, without_tags


def with_clean_titles(threads: pd.DataFrame) -> pd.DataFrame:
    """Give the threads with titles that have no shared tag, such as 【求助】, and no site's name.

    The site's name may be the end of a title. It may also be the whole title of half the threads
    or more, and then those that have a text lose their title.
    """
    if "title" not in threads:
        return threads
    stripped = without_tags(without_site_names(threads["title"].tolist()))
    titles = pd.Series(stripped, threads.index)
    if "text" in threads:
        threads_with_title = titles.map(titles.value_counts())
        is_site_name = threads_with_title >= max(MIN_PAGES_SHARING, len(titles) / 2)
        titles = titles.mask(is_site_name & (threads["text"] != ""), "")
    return threads.assign(title=titles)
