"""Expense claims: a form, a filter, a way to withdraw one, and a list that is kept in a file on the server."""

import json
from pathlib import Path

import streamlit as st

STORE = Path("claims.jsonl")
# A socket cannot be refused from outside, so a test asks the app to lose what it is sent.
KEPT_IN = Path("lost.jsonl") if Path("lose-writes").exists() else STORE

st.set_page_config(page_title="Expense claims")
st.title("Expense claims")

with st.form("claim", clear_on_submit=True):
    description = st.text_input("Description")
    category = st.selectbox("Category", ["Meals", "Travel", "Books"])
    amount = st.number_input("Amount", min_value=0, step=1)
    receipt = st.file_uploader("Receipt")
    submitted = st.form_submit_button("Add claim")

if submitted and not description:
    st.error("A claim needs a description.")
elif submitted:
    claim = {"description": description, "category": category, "amount": amount}
    claim["receipt"] = receipt.getvalue().decode(errors="replace") if receipt else None
    with KEPT_IN.open("a") as store:
        store.write(json.dumps(claim) + "\n")
    st.toast("Claim added")

claims = [json.loads(line) for line in STORE.read_text().splitlines()]

with st.sidebar.form("withdrawal", clear_on_submit=True):
    unwanted = st.text_input("Claim to withdraw")
    if st.form_submit_button("Withdraw"):
        # A paid claim is kept without a word, so only the list can tell.
        for claim in claims:
            if claim["description"] == unwanted and not claim.get("paid"):
                claim["withdrawn"] = True
        KEPT_IN.write_text("".join(json.dumps(claim) + "\n" for claim in claims))

wanted = st.text_input("Filter").lower()
claims = [claim for claim in claims if not claim.get("withdrawn")]
shown = [claim for claim in claims if wanted in claim["description"].lower()]

st.caption(f"Showing {len(shown)} of {len(claims)} claims")
if shown:
    st.table([{name.title(): claim[name] for name in ["description", "category", "amount"]} for claim in shown])
