import pandas as pd

from lab.text.boilerplate import without_boilerplate


def test_a_sites_name_goes_and_a_large_classs_word_stays():
    titles = pd.Series([f"{'足球' if n < 14 else '股票'}{n}_滨江日报" for n in range(20)])
    stripped = without_boilerplate(titles)
    assert not stripped.str.contains("滨江|日报").any()
    assert stripped.str.contains("足球").sum() == 14
    assert without_boilerplate(titles[:5]).equals(titles[:5])
