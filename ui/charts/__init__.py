"""Engine results in, Plotly figures out."""
