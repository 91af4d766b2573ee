"""The only Streamlit code in the package: state, widgets and mounting a board."""
