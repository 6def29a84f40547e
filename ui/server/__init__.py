"""Sharing one server: whose code runs next, the worker processes, and Streamlit's internals."""
