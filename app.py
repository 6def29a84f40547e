"""Theta Lab. Start it with `streamlit run app.py`."""

if __name__ == "__main__":  # each worker process imports this file, under another name
    from ui.jobs import waiting
    from ui.server import cpu_queue, maths_threads, streamlit_private, workers
    from ui.shell import housekeeping, layout

    maths_threads.limit_to_one()
    housekeeping.start()
    streamlit_private.stop_copying_sessions()
    with cpu_queue.CpuSlot():
        layout.run()
    waiting.let_go()
    workers.POOL.warm_up()
