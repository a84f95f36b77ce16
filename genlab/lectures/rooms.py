"""Rooms: what a lecturer shows the hall's phones, and the votes that come back. All in memory.

A room never holds a lecture. Its lecturer's browser does, and sends one slide at a time, so there
is no later step, note or answer here for a phone to get at.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from genlab.errors import InputError
from genlab.lectures.parsing import MAX_CHOICES, MAX_STEPS

MAX_ROOMS, MAX_PHONES, MAX_VOTERS = 50, 1000, 2000
LINGER = 3 * 3600  # seconds that a room outlasts its lecturer's connection
CODE_LETTERS, CODE_LENGTH = "ABCDEFGHJKMNPQRSTUVWXYZ23456789", 6  # none that looks like another

type Ballots = dict[str, int]  # each voter's choice


def code_of(key: str) -> str:
    """The code of the room that a secret key opens, on any replica and after any restart.

    The hash is a slow one, so that nobody can search for another key to the same code.
    """
    digest = hashlib.pbkdf2_hmac("sha256", key.encode(), b"genlab room", 10_000)
    return "".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in digest[:CODE_LENGTH])


@dataclass(eq=False)
class Room:
    slide: dict[str, Any] | None = None
    ballots: dict[str, Ballots] = field(default_factory=dict)  # by question
    closed: set[str] = field(default_factory=set)  # questions that were revealed to their voters

    @property
    def question(self) -> str:
        return self.slide["question"] if self.slide else ""

    @property
    def voting(self) -> bool:
        asking = self.slide is not None and self.slide["asking"]
        return asking and bool(self.question) and self.question not in self.closed

    def show(self, slide: Any) -> None:
        """Take from one of a deck's slides what phones may see."""
        match slide:
            case {
                "page": str(),
                "values": dict(),
                "step": int(),
                "title": str(),
                "words": str(),
                "question": str(question),
                "choices": list(choices),
                "asking": bool(asking),
                "correct": list(correct),
            } if len(choices) <= MAX_CHOICES:
                public = "page", "values", "step", "title", "words", "question", "choices", "asking"
                self.slide = {name: slide[name] for name in public}
                self.slide["correct"] = [] if asking else correct
                # A question that was passed over before anyone voted can still be asked.
                if not asking and self.ballots.get(question):
                    self.closed.add(question)
            case _:
                raise InputError("That is not a slide.")

    def vote(self, voter: str, question: object, choice: object) -> bool:
        """Cast or change a vote on the question that is being asked. Says whether it counted."""
        if not (self.slide and self.voting and question == self.question):
            return False
        valid = type(choice) is int and 0 <= choice < len(self.slide["choices"])
        return valid and self._record(self.question, voter, choice)

    def restore(self, ballots: Mapping[str, Any], closed: list[Any]) -> None:
        """Take back the lecturer's copy of the votes. Any that the room has are newer, and stay."""
        for question, votes in ballots.items():
            for voter, choice in votes.items() if isinstance(votes, dict) else ():
                if type(choice) is int and voter not in self.ballots.get(question, ()):
                    self._record(question[:64], voter[:64], choice)
        self.closed |= {question for question in self.ballots if question in closed}

    def _record(self, question: str, voter: str, choice: Any) -> bool:
        if question not in self.ballots and len(self.ballots) >= MAX_STEPS:
            return False
        votes = self.ballots.setdefault(question, {})
        if voter not in votes and len(votes) >= MAX_VOTERS:
            return False
        votes[voter] = choice
        return True

    def for_phone(self, voter: str) -> dict[str, Any]:
        """All that a student's browser is told."""
        vote = self.ballots.get(self.question, {}).get(voter)
        return {"slide": self.slide, "voting": self.voting, "vote": vote}
