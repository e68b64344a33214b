from domain.people import Person


def render(person: Person) -> None:
    raise NotImplementedError
