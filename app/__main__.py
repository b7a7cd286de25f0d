"""`python -m app` runs the command from a checkout."""

if __name__ == "__main__":
    from .cli import main

    main()
