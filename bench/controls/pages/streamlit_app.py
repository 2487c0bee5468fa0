"""Shows the one control that the URL names. Save prints the value that Streamlit gave the script."""
import datetime
import json

import streamlit as st

CITIES = ["Bergen", "Lisbon", "London", "Londonderry", "Oslo", "Paris"]
SIZES = ["Small", "Medium", "Large"]


def dataframe(count):
    st.dataframe([{"Room": f"Room {n}", "Beds": n % 3 + 1} for n in range(1, count + 1)])


CONTROLS = {
    "text": lambda: st.text_input("Name", "Old"),
    "multiline": lambda: st.text_area("Notes"),
    "number": lambda: st.number_input("Price", max_value=100.0),
    "select": lambda: st.selectbox("City", CITIES),
    "long-select": lambda: st.selectbox("Room", [f"Room {n}" for n in range(1, 201)]),
    "multi-select": lambda: st.multiselect("Cities", CITIES, ["Bergen"]),
    "checkbox": lambda: st.checkbox("I agree"),
    "switch": lambda: st.toggle("Alerts", True),
    "radio": lambda: st.radio("Size", SIZES),
    "pills": lambda: st.pills("Size", SIZES),
    "slider": lambda: st.slider("Age", 0, 130, 25),
    "select-slider": lambda: st.select_slider("Size", SIZES),
    "date": lambda: st.date_input("Arrival", datetime.date(2027, 1, 15)),
    "time": lambda: st.time_input("Start", datetime.time(8, 45)),
    "upload": lambda: getattr(st.file_uploader("Passport"), "name", None),
    "dataframe": lambda: dataframe(3),
    "long-dataframe": lambda: dataframe(60),
}

st.title("Booking")
value = CONTROLS[st.query_params["control"]]()
if st.button("Save"):
    st.container(key="saved").text(json.dumps(value, default=str))
