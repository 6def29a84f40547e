"""Theta Lab. Start it with `streamlit run app.py`."""

if __name__ == "__main__":  # each worker process imports this file, under another name
    from ui import shell
    from ui.core import cpu_queue, housekeeping, maths_threads, streamlit_private, waiting, workers

    maths_threads.limit_to_one()
    housekeeping.start()
    streamlit_private.stop_copying_sessions()
    with cpu_queue.CpuSlot():
        shell.run()
    waiting.let_go()
    workers.POOL.warm_up()
