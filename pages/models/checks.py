from domain.people import Person


def render(person: Person) -> None:
    raise NotImplementedError


def form() -> None:
    raise NotImplementedError
