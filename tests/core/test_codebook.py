from dataclasses import replace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from annotator.common.errors import UserError
from annotator.core import codebook, codebook_edits, codings, labels
from annotator.core.codebook import Category, Codebook, Variable, drafts, file
from annotator.core.codebook.changes import changes
from annotator.core.study import Study
from annotator.transfer.backups import restoring
from tests.support.acting import answer, dealt, imported, post


def settled(study):
    return labels.settled(study, codebook.variable(study)).tolist()


def edit(study, name, **fields):
    variable = codebook.variable(study)
    categories = tuple(replace(c, **fields) if c.name == name else c for c in variable.categories)
    return codebook.save(
        study, codebook_edits.with_variable(codebook.current(study), replace(variable, categories=categories))
    )


def merge(study, source, target):
    variable = codebook.variable(study)
    named = {category.name: category for category in variable.categories}
    return codebook_edits.merge(study, variable, named[source], named.get(target))


@pytest.fixture
def coded(study):
    imported(study, [(f"i{n}", "Ann", "expert", label) for n, label in enumerate(["good", "bad", "mixed"])])
    return study


@pytest.mark.parametrize("template", file.TEMPLATES)
def test_a_template_survives_the_file(template, study, new_study):
    book = file.load_template(study, template)
    text = file.to_text(book)
    assert file.load(study, text) == book
    assert file.to_text(file.load(new_study(name="other.db"), text)) == text


words = (
    st.text(st.characters(codec="utf-8", exclude_characters="|"), min_size=1).filter(str.strip).map(str.strip)
)


@settings(max_examples=30, derandomize=True, deadline=None)
@example(name="a", definition="a\x85b", example="c")
@given(name=words, definition=words, example=words)
def test_any_words_survive_the_file(tmp_path_factory, name, definition, example):
    study = Study.create(tmp_path_factory.mktemp("words") / "study.db")
    book = codebook.save(
        study,
        Codebook(definition, (Variable(name, "multi-label", (Category(name, definition, (example,)),)),)),
    )
    assert file.load(study, file.to_text(book)) == book


def test_words_that_look_like_values_stay_words(study):
    file.load(study, "variables:\n- name: vote\n  categories: [yes, no, null, 007, 1.0]")
    offered = codebook.variable(study).offered
    assert [(c.key, c.name) for c in offered] == [
        ("1", "yes"),
        ("2", "no"),
        ("3", "null"),
        ("4", "007"),
        ("5", "1.0"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "must be a list"),
        ("variables: [", "not valid YAML near line 1"),
        ("variabels: []", "unknown field variabels"),
        ("variables: [{name: a, kind: colour, categories: [x]}]", "unknown kind colour"),
        ("variables: [{name: a, categories: [x, ' X']}]", "have the name x"),
        ("variables: [{name: a, categories: [{name: x, key: k}, {name: y, key: K}]}]", "have the key k"),
        ("variables: [{name: a, categories: [{name: x, key: '?'}]}]", "one letter or digit"),
        ("variables: [{name: a, categories: []}]", "has 0 categories"),
        (
            "variables: [{name: a, only_if: {b: x}, categories: [x]}, {name: b, categories: [x]}]",
            "comes before",
        ),
        ("variables: [{name: a, only_if: {c: x}, categories: [x]}]", "only_if must name"),
        ("a: &a [x]\nb: [*a, *a]", "aliases"),
        ("[" * 5000, "nests too deeply"),
    ],
    ids=range(12),
)
def test_a_bad_file_names_its_cause_and_changes_nothing(text, cause, study):
    before = codebook.current(study)
    with pytest.raises(UserError, match=cause):
        file.load(study, text)
    assert codebook.current(study) == before


def test_renaming_and_merging_lose_nothing_and_can_be_undone(coded):
    edit(coded, "good", **{"definition": "Praise."})
    variable = codebook.variable(coded)
    renamed = replace(
        variable, categories=(replace(variable.categories[0], name="fine"), *variable.categories[1:])
    )
    codebook.save(coded, codebook_edits.with_variable(codebook.current(coded), renamed))
    merge(coded, "mixed", "bad")
    assert settled(coded) == ["fine", "bad", "bad"]
    merge(coded, "bad", "fine")
    assert settled(coded) == ["fine"] * 3
    with pytest.raises(UserError):
        merge(coded, "fine", "mixed")
    merge(coded, "mixed", None)
    assert settled(coded) == ["fine", "fine", "mixed"]
    codebook_edits.restore(coded, 1)
    assert settled(coded) == ["good", "bad", "mixed"]
    assert [version.number for version in codebook_edits.history(coded)] == [7, 6, 5, 4, 3, 2, 1]


def test_what_a_new_file_leaves_out_is_retired_with_its_codings(coded):
    before = codebook.current(coded)
    after = file.load(coded, "variables: [{name: Tone, categories: [good, bad, ironic]}]")
    assert [category.name for category in after.variables[0].offered] == ["good", "bad", "ironic"]
    assert settled(coded) == ["good", "bad", "mixed"]
    assert changes(before, after) == [
        "The instructions changed.",
        "The variable “tone” is now called “Tone”.",
        "Tone: new category “ironic”.",
        "Tone: “mixed” is no longer offered.",
    ]


def test_an_answer_from_before_a_merge_lands_rightly(study):
    ann, cards = dealt(study, "Ann")
    waiting = [answer(study, cards[0], tone="mixed"), answer(study, cards[1], tone="good")]
    merge(study, "mixed", "bad")
    edit(study, "good", retired=True)
    assert post(study, ann, waiting).refused == {}
    rows = codings.codings(study, codebook.variable(study))
    assert rows[["item", "label", "version"]].values.tolist() == [
        [cards[0]["item"], "bad", 1],
        [cards[1]["item"], "good", 1],
    ]


def test_a_split_sends_its_items_out_again_and_the_new_coding_counts(coded):
    file.load(coded, "variables: [{name: tone, categories: [good, bad, ironic, torn]}]")
    variable = codebook.variable(coded)
    assert codebook_edits.send_again(coded, variable, variable.standing[-1]) == 1
    bo, cards = dealt(coded, "Bo", "crowd", want=1)
    post(coded, bo, [answer(coded, cards[0], tone="torn")])
    assert settled(coded) == ["good", "bad", "torn"]
    assert codings.history(coded, cards[0]["item"])["label"].tolist() == ["mixed", "torn"]


def test_a_stale_editor_does_not_overwrite(study):
    opened = codebook.current(study)
    edit(study, "good", definition="Praise.")
    with pytest.raises(UserError, match="while you were editing"):
        codebook.save(study, replace(opened, instructions="Mine."))


def test_a_dependent_variable_is_asked_and_labelled_only_where_it_applies(study):
    file.load_template(study, "delegation")
    ann, cards = dealt(study, "Ann")
    rest = {"constraint": "constrains"}
    reply = post(
        study,
        ann,
        [
            answer(study, cards[0], delegation="delegates", delegate=("agency", "Commission"), **rest),
            answer(study, cards[1], delegation="does not delegate", delegate=("agency",), **rest),
            incomplete := answer(study, cards[2], delegation="delegates", **rest),
        ],
    )
    assert list(reply.refused) == [incomplete.key]
    to_whom = codebook.variable(study, "delegate")
    assert labels.settled(study, to_whom).to_dict() == {cards[0]["item"]: ("Commission", "agency")}
    post(study, ann, [answer(study, cards[0], delegation="does not delegate", **rest)])
    assert labels.settled(study, to_whom).empty


def test_the_command_loads_and_prints(cli, study, tmp_path):
    assert "kept: tone." in cli("codebook", study.path, "--template", "reputation").stderr
    saved = tmp_path / "codebook.yaml"
    saved.write_text(cli("codebook", study.path).stdout.replace("moral", "caring"), "utf-16")
    cli("codebook", study.path, saved)
    assert codebook.variable(study).names == ["performative", "caring", "procedural", "technical", "none"]
    assert "reputation, delegation" in cli("codebook", study.path, "--template", "x", fails=True).stderr


@pytest.mark.parametrize(
    ("names", "expected"),
    [("0, 1", "1"), ("no, yes", "yes"), ("not relevant, relevant", "relevant"), ("normal, odd", "normal")],
)
def test_the_category_of_interest_is_the_first_that_is_no_denial(names, expected, study):
    assert codebook_edits.start(study, "x", names).variables[0].category_of_interest.name == expected


def test_the_category_of_interest_is_remembered_without_a_new_version(coded):
    book = codebook_edits.set_category_of_interest(coded, codebook.variable(coded), "mixed")
    assert book == codebook.current(coded) and book.version == 1
    assert file.load(coded, file.to_text(book)).variables[0].category_of_interest.name == "mixed"
    assert merge(coded, "mixed", "bad").variables[0].category_of_interest.name == "bad"


@pytest.mark.parametrize("text", [None, "variables: [{name: tone, categories: [good, bad]}]"])
def test_a_merge_can_be_undone_after_a_file_is_loaded(text, coded):
    merged = merge(coded, "mixed", "bad")
    file.load(coded, text or file.to_text(merged))
    assert settled(coded) == ["good", "bad", "bad"]
    assert [c.name for c in merge(coded, "mixed", None).variables[0].offered] == ["good", "bad", "mixed"]


def test_the_file_holds_what_is_retired_or_merged(coded, new_study):
    merge(coded, "mixed", "bad")
    edit(coded, "good", retired=True)
    tone = codebook.variable(coded)
    good, bad, mixed = tone.categories
    why = Variable("why", categories=(Category("price"),), only_if=(bad.id,), retired=True)
    tone = replace(tone, categories=(good, replace(bad, name="mixed"), mixed))
    book = codebook.save(coded, Codebook("", (tone, why)))
    text = file.to_text(book)
    assert file.load(coded, text) == book
    other = file.load(new_study(name="other.db"), text)
    assert file.to_text(other) == text
    assert other.variables[0].names == ["good", "mixed"] and other.variables[1].retired


def set_kind(study, kind):
    changed = replace(codebook.variable(study), kind=kind)
    return codebook.save(study, codebook_edits.with_variable(codebook.current(study), changed))


def test_multi_label_can_be_taken_back_until_an_answer_needs_it(coded):
    set_kind(coded, "multi-label")
    imported(coded, [("i0", "Ann", "expert", ("good", "bad"))])
    with pytest.raises(UserError, match="1 answer with several categories"):
        set_kind(coded, "nominal")
    imported(coded, [("i0", "Ann", "expert", ("good",))])
    bo, cards = dealt(coded, "Bo")
    card = next(card for card in cards if card["item"] > 3)
    waiting = answer(coded, card, tone=("good", "bad"))
    codebook_edits.restore(coded, 1)
    assert post(coded, bo, [waiting]).refused == {}
    assert settled(coded) == ["good", "bad", "mixed"]
    assert codings.answers(coded, codebook.variable(coded))["state"].tolist() == ["coded"] * 3 + ["unsure"]
    assert codings.history(coded, card["item"])["label"].tolist() == [("good", "bad")]


def test_a_draft_outlives_the_session_and_sits_on_top_of_what_others_save(coded):
    tone = codebook.variable(coded)
    good, bad, mixed = tone.categories
    draft = drafts.add_category(drafts.changed(codebook.current(coded), good.id, name="fine"), tone.id)
    drafts.keep(coded, "Ann", drafts.changed(draft, -1, name="ironic"))
    assert drafts.current(coded, "Bo") == codebook.current(coded)
    edit(coded, "good", definition="Praise.")
    merge(coded, "mixed", "bad")
    saved = drafts.save(Study.open(coded.path), "Ann")
    assert [(c.name, c.definition) for c in saved.variables[0].standing] == [
        ("fine", "Praise."),
        ("bad", ""),
        ("ironic", ""),
    ]
    assert drafts.current(coded, "Ann") == saved and settled(coded) == ["fine", "bad", "bad"]


def test_a_template_can_be_added_to_a_codebook(coded):
    book = codebook.save(coded, codebook_edits.extended(codebook.current(coded), file.template("delegation")))
    assert [variable.name for variable in book.asked] == ["tone", "delegation", "delegate", "constraint"]
    assert book.condition(book.asked[2])[0].name == "delegation"
    with pytest.raises(UserError, match="has a variable delegation already"):
        codebook_edits.extended(book, file.template("delegation"))


def test_a_restore_brings_back_the_codebook_and_its_draft(coded, tmp_path):
    coded.copy(tmp_path / "earlier.db")
    book = edit(coded, "good", definition="Praise.")
    drafts.keep(coded, "owner", drafts.changed(book, book.variables[0].id, name="mood"))
    restoring.restore(coded, tmp_path / "earlier.db")
    assert drafts.current(coded, "owner") == codebook.current(coded)
    assert codebook_edits.history(coded)[0].changes == ["Nothing changed; a backup was restored."]
