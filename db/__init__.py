"""The tables, the queries that several subjects share, and the migrations."""

from db.base import Base, now
from db.cases import Case, Identifier, Label, Patient, StoredFilm, Text
from db.operations import Job, Setting
from db.people import Invitation, Login, LoginAttempt, User
from db.predictions import Prediction, ViewPrediction
from db.studies import Answer, Draft, Question, Study, Submission

__all__ = [
    "Answer",
    "Base",
    "Case",
    "Draft",
    "Identifier",
    "Invitation",
    "Job",
    "Label",
    "Login",
    "LoginAttempt",
    "Patient",
    "Prediction",
    "Question",
    "Setting",
    "StoredFilm",
    "Study",
    "Submission",
    "Text",
    "User",
    "ViewPrediction",
    "now",
]
