"""The app as a script, for AppTest, which cannot run an `st.App`.

It must not stand beside the folder named `pages`, or AppTest would run each page without the shell.
"""

if __name__ == "__main__":
    from app import main

    main()
