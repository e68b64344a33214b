"""The tables, the queries that several subjects share, and the migrations."""

from db import screening, summaries
from db.base import Base, now
from db.cases import Case, Identifier, Label, Patient, StoredFilm, Text
from db.operations import Job, Setting
from db.participation import Item, ItemText, Participant, Task
from db.people import Invitation, LogEntry, Login, LoginAttempt, User
from db.predictions import Prediction, ViewPrediction
from db.readings import ReadingCheck, StoredReading
from db.studies import Answer, Coding, Draft, Question, Study, Submission

__all__ = [
    "Answer",
    "Base",
    "Case",
    "Coding",
    "Draft",
    "Identifier",
    "Invitation",
    "Item",
    "ItemText",
    "Job",
    "Label",
    "LogEntry",
    "Login",
    "LoginAttempt",
    "Participant",
    "Patient",
    "Prediction",
    "Question",
    "ReadingCheck",
    "Setting",
    "StoredFilm",
    "StoredReading",
    "Study",
    "Submission",
    "Task",
    "Text",
    "User",
    "ViewPrediction",
    "now",
    "screening",
    "summaries",
]
