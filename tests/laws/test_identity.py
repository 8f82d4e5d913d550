"""Each law is in a study once, under a name of its own, however and whenever it was imported."""

import pandas as pd
import pytest

from annotator.core import items
from annotator.core.study import Study
from annotator.laws import read_laws


@pytest.fixture
def bring(cli, tmp_path):
    """Imports a file, and returns the number of items by document and what the command said."""

    def run(path, *options):
        said = cli("import", tmp_path / "laws.db", path, *options).output
        with Study.open(tmp_path / "laws.db") as study:
            return items.table(study)["document"].value_counts(sort=False).to_dict(), said

    return run


def as_html(text):
    return "<html><body>" + "".join(f"<p>{line}</p>" for line in text.splitlines()) + "</body></html>"


def test_two_laws_under_one_file_name_stay_two(bring, save, act_text):
    first, second = (
        save("a/act.txt", act_text),
        save("b/act.txt", act_text.replace("three legs", "four legs")),
    )
    size = bring(first)[0]["act"]
    assert bring(second)[0] == bring(second)[0] == {"act": size, "act (2)": size}
    assert set(bring(second, "--keep", "recitals")[0]) == {"act", "act (2)"}


@pytest.mark.parametrize("name", ["act.html", "download.html"])
def test_a_law_in_a_second_format_is_left_out(name, bring, save, act_text):
    before, _ = bring(save("act.txt", act_text))
    after, said = bring(save(name, as_html(act_text)))
    assert after == before and "a copy of act in another format" in said


def test_a_law_is_not_doubled_by_cutting_it_another_way(bring, save, act_text):
    before, _ = bring(save("act.txt", act_text), "--split", "articles")
    after, said = bring(save("act.txt", act_text), "--split", "sentences")
    assert after == before and "cut into articles" in said


def test_companion_bills_and_form_letters_are_all_kept(save, act_text):
    letter = "Dear Sir, I object to the proposed rule on stools. Please withdraw it."
    files = {"hr1.txt": act_text, "s1.txt": act_text, "ann.txt": letter, "bo.html": as_html(letter)}
    found = read_laws([save(name, text) for name, text in files.items()])
    assert list(found["document"].unique()) == ["hr1", "s1", "ann", "bo"]


def test_the_rows_of_tables_are_told_apart_too(bring, save, act_text):
    def table(name, **texts):
        return save(name, pd.DataFrame(texts.items(), columns=["id", "text"]).to_csv(index=False))

    bring(save("act.html", as_html(act_text)))
    bring(table("one.csv", a="Sit. Stand."), "--split", "sentences")
    found, said = bring(table("two.csv", a="Run. Walk. Stop.", b=act_text), "--split", "sentences")
    assert list(found) == ["act", "a", "a (2)"] and "a copy of act in another format: row 3" in said


def test_real_laws_in_two_formats_are_read_once(data):
    names = ["html/31962R0017.html", "html/31968R1017.html", "html/32019L1152.html"]
    copies = ["text/31962R0017.txt", "text/32019L1152.oneline.txt"]
    found = read_laws([data / "eu-laws" / name for name in (*names, *copies)])
    assert list(found["document"].unique()) == ["31962R0017", "31968R1017", "32019L1152"]
