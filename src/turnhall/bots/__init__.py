"""Programs that fill a seat."""

from turnhall.bots.bot import LADDER, LEVELS, Bot, Candidate, Judgement, Level, RandomBot
from turnhall.bots.finding import can_judge, judge_for, make
from turnhall.bots.search import SearchBot

__all__ = [
    "LADDER",
    "LEVELS",
    "Bot",
    "Candidate",
    "Judgement",
    "Level",
    "RandomBot",
    "SearchBot",
    "can_judge",
    "judge_for",
    "make",
]
