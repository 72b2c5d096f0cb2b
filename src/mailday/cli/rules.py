"""Commands for the rules file."""

from mailday.cli.command import Group, Run
from mailday.phrasing import count

rules = Group("rules", help="See how your rules file is read.", example="mailday rules check --rules SKILL.md")


@rules.command("check", example="mailday rules check --rules SKILL.md")
def check(run: Run) -> None:
    """Show how each bullet was read, and which are only advice."""
    bullets = run.workspace.rules.bullets
    if run.json:
        run.emit({"line": b.line, "text": b.text, "status": b.status, "reading": b.reading} for b in bullets)
        return
    run.screen.paragraph(str(run.settings.rules or "The default rules"), "strong")
    for bullet in bullets:
        run.screen.blank()
        style = "task" if bullet.status == "enforced" else "alarm"
        run.screen.row([(str(bullet.line), 4, "quiet"), (bullet.status, 10, style)], bullet.text, f"→ {bullet.reading}")
    advice = sum(bullet.status == "advice" for bullet in bullets)
    run.screen.blank()
    run.screen.paragraph(f"{count(len(bullets), 'bullet')}: {len(bullets) - advice} enforced, {advice} advice.")
