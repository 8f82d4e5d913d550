"""Apply the classifier to new files, and check it on a random sample of them."""

import streamlit as st

from annotator.core import labels, sample
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.files.writing import FORMATS
from annotator.model import validation
from annotator.model.evaluation.wording import CLOSE_CALLS
from annotator.model.training import predictions
from annotator.transfer.importing.receipt import Receipt
from annotator.transfer.importing.uploads import Importer, Uploads
from annotator.transfer.new_texts import uploads
from pages.common import frame, results, widgets
from pages.common.frame import lead_page
from pages.common.widgets import plain
from pages.texts import upload

HEADINGS = {
    "low": "lower 95% limit",
    "high": "upper 95% limit",
    "macro_f1": "macro-F1",
    "expected": "expected number",
    "share": "expected share",
}


def _upload(study: Study, files: Uploads) -> None:
    importer = upload.preview(files, study, items_only=True)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        extension = st.selectbox("Predictions as", FORMATS, format_func=FORMATS.__getitem__, width=180)
        predicting = st.button("Predict", type="primary", help="The study does not change.")
        adding = not study.snapshot.name and st.button("Add to the study, to validate")
    if predicting:
        upload.import_now(lambda *_: _store(study, importer, extension), study)
    if adding:
        upload.import_now(importer, study)


def _store(study: Study, importer: Importer, extension: str) -> list[Receipt]:
    return [receipt for receipt in uploads.store(study, importer, extension) if receipt.left_out]


def _newest_predictions(study: Study, variable: Variable) -> None:
    rests_on = predictions.all_inputs_fingerprint(study)
    for number, waiting in enumerate(uploads.waiting(study)):
        run = results.Computation(
            study, f"predict {waiting.folder.name}", uploads.predict, {"upload": waiting}, rests_on
        )
        if number and run.result().value is None:
            run.cancel()
            continue
        st.markdown(f"**Predictions for {plain(', '.join(waiting.sources))}**")
        if run.result().state == "outdated":
            st.warning("The classifier has learnt more since these were made, so they are out of date.")
        if found := results.kept(run, "Predict again", at_once=True, is_file=True):
            _predictions(found, variable)
            return


def _predictions(found: uploads.PredictedUpload, variable: Variable) -> None:
    st.write(
        f"Predictions for {found.texts:,} texts. They are the classifier's answers, not people's labels."
    )
    for warning in found.warnings:
        st.warning(plain(warning))
    if variable.only_if:
        st.caption(
            "This variable is asked only after a certain earlier answer. The tables cover the texts that are "
            "predicted to have that answer, and in the file the other rows are blank."
        )
    shares = found.shares[found.shares["variable"] == variable.name].drop(columns="variable")
    widgets.table(shares.rename(columns=HEADINGS), "expected-shares")
    st.caption(
        "The expected share is the mean of the probabilities; for delegation it is a law's expected ratio. It is not "
        "corrected for the classifier's errors. For that, add the texts to the study and code a sample of them."
    )
    st.dataframe(
        found.head[found.head["variable"] == variable.name],
        hide_index=True,
        height=250,
        placeholder="",
        column_order=["text", "label", "probability", "id"],
        column_config={
            "text": {"width": 480},
            "label": "prediction",
            "probability": st.column_config.NumberColumn(format="%.2f"),
        },
    )
    st.caption(CLOSE_CALLS)
    widgets.download("Download the predictions", found.file.name, lambda: found.file, type="primary")


def _validate(study: Study, variable: Variable) -> None:
    if not (batches := validation.later_imports(study)):
        st.caption(
            "Upload the new texts above, and press “Add to the study, to validate”. You can then code a random "
            "sample of them and compare the scores."
        )
        return
    batch = st.selectbox(
        "New items", batches, format_func=lambda each: f"{each.source} ({each.size:,} items)"
    )
    drawn, done = validation.sampled(study, variable, batch)
    st.write(f"{drawn:,} of them are in the random sample, and {done:,} of those have a label.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if left := batch.size - drawn:
            more = st.number_input("Items to draw", 1, left, min(100, left), width=180)
            if st.button(
                "Draw and queue more" if drawn else "Draw and queue them",
                type="secondary" if drawn else "primary",
            ):
                sample.draw(study, more, batch)
                st.rerun()
    if drawn > done and not study.snapshot.name:
        frame.link("code", "Code them")
    run = results.Computation(
        study, "validation", validation.validate, {"variable": variable, "batch": batch}
    )
    if found := results.kept(run, "Compare the scores", disabled=not done):
        st.markdown(f"**{plain(found.verdict)}**")
        widgets.table(found.table.rename(columns=HEADINGS), "validation")
        st.caption(
            "No item is scored by a classifier that saw its label. "
            "The study's classifier already learns from the new labels."
        )


@lead_page
def show(study: Study) -> None:
    st.title("New texts")
    if (variable := widgets.choose_variable(study, depths=False)) is None:
        return
    if labels.settled(study, variable).empty:
        message = "Once items are coded, the classifier can be applied here to later laws, tweets or bills."
        frame.first(message, "code", "Start coding")
        return
    upload.show_receipts()
    st.subheader("Apply the classifier")
    st.write("Upload later laws, tweets or bills, and download the classifier's answer for each.")
    with frame.errors():
        if files := upload.uploaded():
            _upload(study, files)
        else:
            _newest_predictions(study, variable)
    st.subheader("Check it on the new texts")
    _validate(study, variable)
