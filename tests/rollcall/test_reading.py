import shutil
from pathlib import PurePosixPath

import pandas as pd
import pytest

from annotator.common.errors import UserError
from annotator.core import items, labels, sample
from annotator.core.study import Study
from annotator.rollcall import bills, outcomes, store
from annotator.rollcall.reading import NO_TEXT, NO_VOTE, VoteColumns, read_votes


def table(tmp_path, name="votes.csv", **columns):
    pd.DataFrame(columns).to_csv(tmp_path / name, index=False)
    return tmp_path / name


@pytest.mark.parametrize("form", ["*/data.json", "*/data.xml", "."])
def test_the_five_real_votes_have_their_official_results(data, form):
    raw = data / "us-rollcall-votes" / "raw"
    listed = read_votes([raw] if form == "." else raw.glob(form)).left_out
    assert sorted(listed[["name", "bill_id", "outcome", "yeas", "nays", "requires"]].to_numpy().tolist()) == [
        ["h38-118.2024", "hr7217-118", "fail", "250", "180", "2/3"],
        ["h674-110.2008", "hr3997-110", "fail", "205", "228", "1/2"],
        ["h887-111.2009", "hr3962-111", "pass", "220", "215", "1/2"],
        ["s182-116.2019", "hr3401-116", "fail", "37", "55", "3/5"],
        ["s396-111.2009", "hr3590-111", "pass", "60", "39", "1/2"],
    ]
    assert set(listed["reason"]) == {NO_TEXT}


@pytest.mark.parametrize("zipped", [False, True])
def test_votes_join_their_bills_and_the_rest_is_listed(congress_folder, votes, zipped):
    given = shutil.make_archive(congress_folder, "zip", congress_folder) if zipped else congress_folder
    reading = read_votes([given])
    found = reading.votes.set_index("id").loc[votes["id"]]
    assert found[["text", "outcome"]].to_numpy().tolist() == votes[["text", "outcome"]].to_numpy().tolist()
    assert reading.left_out[["name", "reason"]].to_numpy().tolist() == [
        ["h500-110.2007", NO_TEXT],
        ["s7-110", NO_VOTE],
    ]
    assert reading.late == 60


def test_each_chamber_gets_the_version_printed_before_its_vote(write_vote, tmp_path):
    write_vote("h1-110.2007"), write_vote("s1-110.2007")
    for version in ("ih", "rh", "eh", "enr"):
        folder = tmp_path / "congress" / "110" / "bills" / "hr" / "hr1" / "text-versions" / version
        folder.mkdir(parents=True)
        (folder / "document.txt").write_text(f"To print {version}.")
    (folder.parents[1] / "data.xml").write_text('<bill session="110"><state>ENACTED:SIGNED</state></bill>')
    reading = read_votes([tmp_path / "congress"])
    assert reading.votes["text"].tolist() == ["To print rh.", "To print eh."] and not reading.late


def test_only_votes_on_passage_are_kept_unless_all_are_asked_for(write_vote, tmp_path):
    write_vote("h1-110.2007", category="amendment", result="Amendment Rejected")
    write_vote(
        "h2-110.2007", category="passage-suspension", cast={"Aye": 5, "No": 4}, requires="2/3", result=""
    )
    write_vote("h3-110.2007", bill="", category="leadership", result="Pelosi")
    given = [tmp_path / "congress", table(tmp_path, Bill=["H.R. 1"], congress=[110], text=["To dig."])]
    assert read_votes(given).votes[["id", "outcome", "yeas"]].to_numpy().tolist() == [
        ["h2-110.2007", "fail", "5"]
    ]
    assert read_votes(given, all_votes=True).votes["id"].tolist() == ["h1-110.2007", "h2-110.2007"]


def test_govtrack_calls_a_house_resolution_hr(tmp_path):
    (tmp_path / "h2005-7.xml").write_text(
        '<roll where="house" session="109" year="2005" roll="7" aye="9" nay="1"><type>On Agreeing to the Resolution'
        '</type><required>1/2</required><result>Passed</result><bill session="109" type="hr" number="5"/></roll>'
    )
    (tmp_path / "109hr5ih.txt").write_text("To be a bill.")
    (tmp_path / "printout.txt").write_text(
        "109th CONGRESS\n1st Session\nH. RES. 5\nRESOLUTION\nAdopting rules."
    )
    assert read_votes([tmp_path]).votes[["bill_id", "text"]].to_numpy().tolist() == [
        ["hres5-109", "Adopting rules."]
    ]


@pytest.mark.parametrize(
    ("path", "named"),
    [
        ("BILLS-116hjres31enr.xml", ("hjres31-116", "enr")),
        ("texts/s47-116.txt", ("s47-116", "")),
        ("hconres9-109-rh.html", ("hconres9-109", "rh")),
        ("bills.text/111/h/h3962ih.txt", ("hr3962-111", "ih")),
        ("bills.text/111/hr/hr5.txt", ("hres5-111", "")),
        ("notes2020.txt", None),
    ],
)
def test_bills_are_known_by_their_file_names(path, named):
    assert bills.named_in_path(PurePosixPath(path)) == named


@pytest.mark.parametrize(
    ("yeas", "nays", "requires", "chamber", "outcome"),
    [
        (250, 180, "2/3", "House", "fail"),
        (290, 145, "2/3", "House", "pass"),
        (59, 30, "3/5", "Senate", "fail"),
        (60, 40, "3/5", "Senate", "pass"),
        (215, 215, "1/2", "House", "fail"),
    ],
)
def test_counts_decide_by_the_required_majority(yeas, nays, requires, chamber, outcome):
    assert outcomes.counted(yeas, nays, requires, chamber) == outcome


def test_a_table_as_people_write_it(tmp_path):
    results = ["Bill Passed (60-39)", " FAILED ", "Not Agreed to", "1", "", "Joint Resolution Defeated"]
    path = table(tmp_path, Wording=["a", "b", "c", "d", "e", " "], Verdict=results, outcome=list("uvwxyz"))
    reading = read_votes([path], VoteColumns(text="wording", outcome="Verdict"))
    assert reading.votes["outcome"].tolist() == ["pass", "fail", "fail", "pass"]
    assert reading.votes["outcome_2"].tolist() == list("uvwx") and reading.votes["id"].is_unique
    assert reading.left_out["reason"].tolist() == ["a vote without an outcome", NO_TEXT]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"text": ["a"], "label": ["maybe"]}, "Row 2 of votes.csv has the outcome “maybe”"),
        ({"text": ["a"], "topic": ["tax"]}, "no column of outcomes"),
        ({"label": ["pass"], "topic": ["tax"]}, "no column of texts"),
        ({"text": ["a"], "yeas": [250], "nays": [180]}, "no required majority"),
        ({"id": [1, 1], "text": ["a", "a"], "label": ["pass", "fail"]}, "two different votes"),
    ],
)
def test_a_table_that_cannot_be_read_names_the_cause(tmp_path, columns, message):
    with pytest.raises(UserError, match=message):
        read_votes([table(tmp_path, **columns)])


def test_a_cut_off_vote_file_is_refused(write_vote, tmp_path):
    path = write_vote()
    path.write_text(path.read_text()[:90])
    with pytest.raises(UserError, match="data.json is damaged"):
        read_votes([tmp_path / "congress"])


def test_imported_votes_are_a_labelled_study(cli, congress_folder, tmp_path):
    first = cli("rollcall", "import", tmp_path / "votes.db", congress_folder)
    assert "h500-110.2007" in first.stdout and "Votes added: 90;" in first.stderr
    assert "already there: 90" in cli("rollcall", "import", tmp_path / "votes.db", congress_folder).stderr
    with Study.open(tmp_path / "votes.db") as study:
        outcome = labels.settled(study, store.outcome_variable(study))
        assert outcome.value_counts().to_dict() == {"pass": 60, "fail": 30}
        assert (sample.inclusion_probabilities(study) == 1).all()


def test_votes_without_any_text_make_no_study(cli, write_vote, tmp_path):
    result = cli("rollcall", "import", tmp_path / "votes.db", write_vote(), fails=True)
    assert NO_TEXT in result.stderr and not (tmp_path / "votes.db").exists()


def test_items_that_were_imported_as_printed_get_their_outcomes(tmp_path):
    printed = {"id": ["h1", "h2"], "text": ["AN ACT To name a  bridge.", "To levy a fine."]}
    study, path = Study.create(tmp_path / "votes.db"), table(tmp_path, **printed, outcome=["pass", "fail"])
    items.add_items(study, pd.DataFrame(printed), "plain")
    store.add_votes(study, read_votes([path]).votes, [path])
    assert store.votes(study)[["text", "outcome"]].to_numpy().tolist() == [
        ["To name a bridge.", "pass"],
        ["To levy a fine.", "fail"],
    ]
    with pytest.raises(UserError, match="h1"):
        store.add_votes(study, read_votes([path]).votes.assign(text="Another bill."), [path])


def test_whole_numbers_saved_with_decimals_are_read_as_whole(tmp_path):
    counts = {"congress": [110, None], "yeas": [299, None], "nays": [100, None], "requires": "2/3"}
    votes = read_votes([table(tmp_path, bill_id=["hr1", "hr2"], text=["One.", "Two."], **counts)]).votes
    assert votes[["bill_id", "outcome"]].to_numpy().tolist() == [["hr1-110", "pass"]]


@pytest.mark.parametrize(
    ("question", "kept"),
    [
        ("On Passage", True),
        ("On Motion to Suspend the Rules and Pass, as Amended", True),
        ("On Motion to Concur in the Senate Amendment", True),
        ("Should the sugar tax be raised?", True),
        ("On Agreeing to the Amendment", False),
        ("On Motion to Recommit with Instructions", False),
        ("On Motion to Table", False),
        ("On the Cloture Motion", False),
        ("On Ordering the Previous Question", False),
        ("Passage, Objections of the President Notwithstanding", False),
    ],
)
def test_a_votes_question_tells_whether_it_is_on_passage(tmp_path, question, kept):
    row = {"text": "To levy a tax.", "vote_result": "Failed", "vote_question": question}
    pd.DataFrame([row]).to_csv(tmp_path / "votes.csv", index=False)
    assert len(read_votes([tmp_path / "votes.csv"]).votes) == kept
