"""Texts and arrays in, models and numbers out. Knows no study, SQL or Streamlit."""

import os

# These libraries call their makers unless told otherwise, and read the switch once, as they start. Only this
# package imports them, so every process that does, a notebook or a Dask worker too, comes through here first.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1",  # onnxruntime: usage events and a lasting device id
    HF_HUB_DISABLE_TELEMETRY="1",  # huggingface_hub, hf_xet and transformers
    DISABLE_SAFETENSORS_CONVERSION="1",  # transformers: asks a service to convert old weights
)
