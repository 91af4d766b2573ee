"""The dashboard's navigation and page frame. Start it with `threshold-lab` or `streamlit run app.py`."""

import streamlit as st

from evaluator.ui.session import routes, server, startup

PAGES = ("explore", "data", "decide", "diagnose", "compare", "learn", "present")


def main() -> None:
    startup.wait_for_libraries()
    from evaluator.ui.widgets import frame

    st.set_page_config(page_title="Threshold Lab", page_icon=frame.ICON, layout="wide")
    pages = [st.Page(f"pages/{name}.py", title=name.capitalize(), default=name == PAGES[0]) for name in PAGES]
    with frame.around_page():
        st.navigation(pages, position="top").run()


# A callable, because with a script Streamlit would serve a direct link to pages/ without this frame.
app = st.App(main, routes=routes.ROUTES, middleware=routes.MIDDLEWARE, lifespan=server.lifespan)
