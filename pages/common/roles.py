"""What the screens call each role."""

import streamlit as st

NAMES = {"lead": "lead", "expert": "expert", "crowd": "non-expert", "model": "machine"}
COLUMN = st.column_config.SelectboxColumn(options=list(NAMES), format_func=lambda role: NAMES[str(role)])
