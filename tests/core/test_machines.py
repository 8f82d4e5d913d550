import pandas as pd

from annotator.core import codebook, coders, codings, items, machines


def test_only_machines_that_are_in_use_give_evidence(study):
    rows = [
        ("i0", "Ann", "expert", "bad", ""),
        ("i0", "gpt", "model", "good", "It praises."),
        ("i1", "gpt", "model", "bad", "It complains."),
        ("i0", "old", "model", "mixed", ""),
    ]
    variable, (first, second) = codebook.variable(study), items.corpus(study)[:2].tolist()
    codings.add_codings(
        study, variable, pd.DataFrame(rows, columns=["item_id", "coder", "role", "label", "note"])
    )
    coders.set_aside(study, coders.named(study, "old"))
    items.exclude(study, [second])
    assert machines.answers(study, variable)[["item", "coder", "label"]].to_numpy().tolist() == [
        [first, "gpt", "good"]
    ]
    assert machines.reasons(study, variable, [first])["reason"].tolist() == ["It praises."]
    assert machines.described(study) == [
        machines.Machine("gpt", False, 2, 0),
        machines.Machine("old", True, 1, 0),
    ]


def test_a_study_without_machines_has_empty_tables(study):
    variable = codebook.variable(study)
    assert machines.answers(study, variable).empty and machines.reasons(study, variable, [1]).empty
    assert machines.described(study) == []
