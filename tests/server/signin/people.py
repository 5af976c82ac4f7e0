import itertools

from tests.support.client import PASSWORD, Client

_numbers = itertools.count()


def new_address():
    return f"player{next(_numbers)}@example.com"


def ask_for(server, client, address, **more):
    """Ask to add an address, and return the mail that this sends."""
    client.post("/api/me/email", email=address, password=PASSWORD, **more)
    [mail] = server.mail_to(address)
    return mail


def with_address(server, name=None):
    client = Client.registered(server, name)
    client.address = new_address()
    Client(server).post("/api/confirm_email", link=ask_for(server, client, client.address).secret)
    return client


def reset_link(server, address):
    Client(server).post("/api/forgot_password", email=address)
    [mail] = server.mail_to(address)
    return mail.secret
