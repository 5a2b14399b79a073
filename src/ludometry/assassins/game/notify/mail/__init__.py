"""Mail to just those players who have news."""

from ludometry.assassins.game.notify.mail.letters import Letter
from ludometry.assassins.game.notify.mail.mailing import Mailing, send_mail
from ludometry.assassins.game.notify.mail.server import MailServer

__all__ = ["Letter", "MailServer", "Mailing", "send_mail"]
