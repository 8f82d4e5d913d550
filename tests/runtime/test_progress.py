from annotator.common.progress import bar_length


def test_a_bar_can_show_any_progress_also_where_the_end_is_unknown():
    assert [bar_length(each) for each in (float("nan"), -0.1, 0.25, 1.2)] == [0, 0, 0.25, 1]
