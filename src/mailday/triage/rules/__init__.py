"""The user's rules file: plain English bullets, enforced with no model."""

from mailday.triage.rules.rulebook import Bullet, Rules, load_rules, parse_rules, stock_bullets
from mailday.triage.rules.ruling import Ruling

__all__ = ["Bullet", "Rules", "Ruling", "load_rules", "parse_rules", "stock_bullets"]
