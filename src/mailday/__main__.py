from mailday.core.garbage import collect_seldom


def main() -> None:
    collect_seldom()
    try:
        from mailday import cli
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    cli.main()


if __name__ == "__main__":
    main()
